package sim

import (
	"image"
	"testing"
	"time"

	"tci/actuation/wire"
	"tci/core"
	"tci/internal/testkit"
	"tci/scenarios"
)

// stage is a world whose robot a test drives by hand.
type stage struct {
	*World
	t     testing.TB
	clock *Clock
}

func newStage(t testing.TB, name string, options Options) stage {
	t.Helper()
	clock := NewClock()
	world := testkit.Must(New(testkit.Must(scenarios.Load("testdata/"+name+".yaml", "")), clock, options))
	t.Cleanup(world.Close)
	return stage{world, t, clock}
}

// do runs a command to its end, aimed at the named element if there is one.
func (s stage) do(name string, command wire.Message) core.Outcome {
	s.t.Helper()
	if name != "" {
		s.Truth() // Brings the world up to the clock.
		pixel := core.BoxOf(s.seen(name).box).Centre()
		// A rocker is pressed on its raised half.
		for _, thing := range s.Oracle().Now().Objects() {
			if rocker, ok := s.machine.toggleOf(thing.Element); ok && !rocker.lever && thing.Name == name {
				pixel[1] += int(rocker.towards) * s.seen(name).box.Dy() / 4
			}
		}
		command.Pixel, command.Size = &pixel, &core.Point{Width, Height}
	}
	for s.Body().Start(command); ; s.clock.Advance(10 * time.Millisecond) {
		if outcome, ended := s.Body().Poll(); ended {
			return outcome
		}
	}
}

// operate also takes the arm out of the view.
func (s stage) operate(name string, command wire.Message) core.Outcome {
	s.t.Helper()
	defer s.do("", wire.Message{Do: core.Retract})
	return s.do(name, command)
}

// visibility is how a named element shows. Its box is empty if it is out of view or hidden.
type visibility struct {
	reads string
	box   image.Rectangle
}

func (w *World) visibility(name string) (found visibility) {
	now := w.Oracle().Now()
	for _, thing := range now.Objects() {
		if thing.Name == name && !thing.Face {
			found = visibility{thing.Reads, now.Project(thing).Box.Rect()}
		}
	}
	return found
}

func (s stage) seen(name string) visibility {
	s.t.Helper()
	seen := s.visibility(name)
	if seen.box.Empty() {
		s.t.Fatalf("%s is not in view", name)
	}
	return seen
}

func (s stage) expect(variable, value string) {
	s.t.Helper()
	if got := s.Truth().State[variable]; got != value {
		s.t.Errorf("%s is %s, and not %s", variable, got, value)
	}
}

func pressing(count int) wire.Message { return wire.Message{Do: core.Press, Count: count} }

func holding(seconds float64) wire.Message { return wire.Message{Do: core.Hold, Seconds: seconds} }
