package agent_test

import (
	"errors"
	"image"
	"image/draw"
	"slices"
	"strings"
	"testing"
	"time"

	"tci/core"
	"tci/internal/testkit/footage"
	"tci/planner"
	"tci/scenarios/sim"
)

func TestAFrozenPictureStopsTheRunBeforeAnyPress(t *testing.T) {
	t.Parallel()
	r := enter(t, "microwave", sim.Options{})
	first := r.world.Picture()
	var said []string
	r.Log.Say = func(topic, text string) { said = append(said, topic+" "+text) }
	r.Camera = filtered{r.Camera, func(frame *core.Frame) { frame.Image = first }}
	_, err := r.run(r.task())
	commands := r.world.Truth().Commands
	frozen := slices.Contains(said, "camera the picture did not change while the camera moved")
	if _, ok := errors.AsType[core.UnusableError](err); !ok || commands[len(commands)-1] != core.Approach || !frozen {
		t.Errorf("%v, after %v; it said %q", err, commands, said)
	}
}

// readings returns the capture times of the frames that the reader was asked about since the last contact.
func readings(r *room) *[]time.Time {
	var times []time.Time
	contacts := 0
	meddle(r.Planner.Reading, func(q planner.Question, _ *planner.Answer) {
		if now := len(r.world.Truth().Contacts); now != contacts {
			times, contacts = nil, now
		}
		times = append(times, q.Frame.Captured)
	})
	return &times
}

func TestWhileNothingHappensAWaitAsksOnlyAtItsDeadline(t *testing.T) {
	t.Parallel()
	r := enter(t, "microwave", sim.Options{Dead: []string{"Start"}})
	times := readings(r)
	r.expect(r.task(), core.Failed, heating...)
	// Once at first, and then from one more viewpoint, since pixels see no change.
	if got := *times; len(got) != 2 || got[1].Sub(got[0]) < 20*time.Second {
		t.Errorf("it read at %v", got)
	}
}

func TestAnEventEndsAWaitLongBeforeItsDeadline(t *testing.T) {
	t.Parallel()
	r := enter(t, "microwave", sim.Options{})
	task, times := r.task(), readings(r)
	task.Checks[0].Within = 3000
	r.expect(task, core.Verified, heating...)
	if got := *times; len(got) > 5 || got[len(got)-1].Sub(got[0]) > 25*time.Second {
		t.Errorf("it read at %v", got)
	}
}

func TestTheAimFollowsACameraThatMovedWhileTheModelThought(t *testing.T) {
	t.Parallel()
	r := enter(t, "microwave", sim.Options{})
	// The model's frames come from a camera that has since been knocked by more than a key.
	knocked := false
	meddle(r.Planner.Pointing, func(q planner.Question, a *planner.Answer) {
		if knocked && q.Subject != "the display" {
			a.Box, knocked = core.BoxOf(a.Box.Rect().Add(image.Pt(150, 0))), false
		}
	})
	r.Log.Say = func(topic, text string) {
		knocked = knocked || text == "press Start" && strings.HasPrefix(topic, "step")
	}
	r.Camera = filtered{r.Camera, func(frame *core.Frame) {
		if knocked {
			frame.Image = footage.Film(frame.Image, frame.Image.Rect.Size(), footage.Shot{Pose: footage.Pose{X: 640 - 150, Y: 360, Zoom: 1}})
		}
	}}
	r.expect(r.task(), core.Verified, heating...)
}

// glaring washes out the middle of the picture until the robot has moved sideways.
func glaring(r *room) {
	r.Camera = filtered{r.Camera, func(frame *core.Frame) {
		commands := r.world.Truth().Commands
		if i := slices.Index(commands, core.Approach); i >= 0 && !slices.Contains(commands[i:], core.Strafe) {
			washed := &image.RGBA{Pix: slices.Clone(frame.Image.Pix), Stride: frame.Image.Stride, Rect: frame.Image.Rect}
			draw.Draw(washed, image.Rect(500, 200, 780, 520), image.White, image.Point{}, draw.Src)
			frame.Image = washed
		}
	}}
}

func TestATaskMovesOutOfGlareBeforeItPresses(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{})
	glaring(r)
	r.expect(r.task(), core.Verified, "light switch")
	if commands := r.world.Truth().Commands; slices.Index(commands, core.Strafe) > slices.Index(commands, core.Press) {
		t.Errorf("it did %v", commands)
	}
}

func TestAPlannersPressWaitsForAClearViewToo(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{})
	glaring(r)
	r.plan(press("the light switch"))
	r.expect(nil, core.Verified, "light switch")
	if commands := r.world.Truth().Commands; slices.Index(commands, core.Strafe) > slices.Index(commands, core.Press) {
		t.Errorf("it did %v", commands)
	}
}
