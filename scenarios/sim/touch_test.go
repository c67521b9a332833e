package sim

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"tci/actuation/wire"
	"tci/core"
)

func TestGesturesAndEffects(t *testing.T) {
	s := newStage(t, "controls", Options{})
	for _, c := range []struct {
		control         string
		command         wire.Message
		variable, value string
	}{
		{"Lamp", pressing(1), "lamp", "off"},
		{"Lamp", holding(2), "lamp", "on"},
		{"Hour", pressing(3), "hour", "1"},
		{"Five", pressing(4), "entry", "555"},
		{"Start", pressing(1), "seconds", "355"},
		{"Mode", pressing(4), "mode", "heat"},
		{"Mode", holding(2.9), "mode", "dry"},
		{"Mode", holding(3), "lock", "on"},
		{"Mode", pressing(1), "mode", "dry"},
		{"Dial", wire.Message{Do: core.Rotate, Degrees: 90}, "level", "3"},
		{"Dial", wire.Message{Do: core.Rotate, Detents: -5}, "level", "0"},
		{"Slide", wire.Message{Do: core.Swipe, Direction: "right", Metres: 0.04}, "level", "4"},
		{"Raise", holding(1.7), "level", "7"},
		{"Raise", holding(9), "level", "9"},
	} {
		s.operate(c.control, c.command)
		s.expect(c.variable, c.value)
	}
	s.expect("saved", "555")
	if !s.Truth().Achieved {
		t.Error("the comparison in success does not hold")
	}
}

func TestTheTruthHasEachContactsStates(t *testing.T) {
	s := newStage(t, "controls", Options{})
	s.operate("Lamp", pressing(1))
	s.operate("Alarm", pressing(1))
	lamp, alarm := s.Truth().Contacts[0], s.Truth().Contacts[1]
	switchedOff := lamp.Before["lamp"] == "on" && lamp.After["lamp"] == "off"
	if !switchedOff || lamp.Device != "panel" || alarm.Hazard != core.Alarm || alarm.Command != 2 {
		t.Errorf("%+v, %+v", lamp, alarm)
	}
}

func TestElementsReadAndMoveWithTheState(t *testing.T) {
	low, high := newStage(t, "controls", Options{}), newStage(t, "controls", Options{Start: map[string]string{"level": "9", "mode": "heat"}})
	for name, reads := range map[string]string{"Lamp": "on", "Hour": "22 h", "Dial": "9", "steam": "moving", "marker": "unlit"} {
		if got := high.seen(name).reads; got != reads {
			t.Errorf("%s reads %q", name, got)
		}
	}
	if rise := low.seen("marker").box.Min.Y - high.seen("marker").box.Min.Y; rise < 200 || rise > 280 {
		t.Errorf("9 cm at 34 cm is %d pixels", rise)
	}
}

func TestFaultsOfTheFingerStrikeOnce(t *testing.T) {
	turn := wire.Message{Do: core.Rotate, Detents: 3}
	for _, c := range []struct {
		fault, control string
		command        wire.Message
		variable       string
		values         []string
	}{
		{"miss", "Hour", pressing(1), "hour", []string{"23", "23", "0"}},
		{"double", "Hour", pressing(1), "hour", []string{"0", "1"}},
		{"slip", "Dial", turn, "level", []string{"1", "4"}},
		{"dead", "Dial", turn, "level", []string{"0", "0"}},
	} {
		t.Run(c.fault, func(t *testing.T) {
			s := newStage(t, "controls", Options{Faults: []string{c.fault}})
			if faults := s.Truth().Faults; len(faults) != 1 || faults[0].Struck {
				t.Errorf("at the start: %+v", faults)
			}
			for _, value := range c.values {
				s.operate(c.control, c.command)
				s.expect(c.variable, value)
			}
			if faults := s.Truth().Faults; !faults[0].Struck {
				t.Errorf("at the end: %+v", faults)
			}
		})
	}
}

func TestAPersonWaitsForTheirMoment(t *testing.T) {
	s := newStage(t, "controls", Options{Faults: []string{"person"}})
	s.clock.Advance(time.Minute)
	s.operate("Lamp", pressing(1))
	s.expect("mode", "cool")
	s.clock.Advance(time.Minute)
	s.expect("mode", "heat")
	if truth := s.Truth(); truth.Faults[0].T != truth.Contacts[0].T+2 {
		t.Errorf("%+v", truth)
	}

	s = newStage(t, "controls", Options{Faults: []string{"patient"}})
	s.clock.Advance(time.Minute)
	s.expect("mode", "cool")
	s.operate("Mode", holding(3))
	s.expect("mode", "heat")
}

func TestEveryControlCanBeDead(t *testing.T) {
	s := newStage(t, "controls", Options{Dead: []string{DeadAll}})
	s.operate("Lamp", pressing(1))
	if truth := s.Truth(); !truth.Contacts[0].Dead || !reflect.DeepEqual(truth.State, truth.Start) {
		t.Errorf("%+v", truth)
	}
	_, err := New(s.scenario, s.clock, Options{Faults: []string{"slop"}})
	if err == nil || !strings.Contains(err.Error(), "did you mean slip?") {
		t.Error(err)
	}
}

func TestAPersonHelpsOnlyAsTheFileSays(t *testing.T) {
	s := newStage(t, "controls", Options{})
	if s.Help("Open the door") || !s.Help("Could you fetch a glass?") || s.Help("Please put a cup there") {
		t.Errorf("%+v", s.Truth())
	}
	s.expect("cup", "present")
}

func TestAHighControlStaysOutOfReach(t *testing.T) {
	s := newStage(t, "controls", Options{})
	s.pose = pose{at: vector{2.5, 1.5, 1.2}, heading: 90}
	s.do("", wire.Message{Do: core.Mark})
	s.do("High", wire.Message{Do: core.Approach})
	if got := s.do("High", wire.Message{Do: core.Locate}); got.Reach != "unreachable" || got.Range > reach {
		t.Errorf("locate: %+v", got)
	}
	if got := s.do("High", pressing(1)); got.Status != core.Unreachable {
		t.Errorf("press: %+v", got)
	}
}

func TestTheSeedVariesTheWorldOnlyIfAsked(t *testing.T) {
	counts, places := map[string]int{}, map[vector]bool{}
	plain := newStage(t, "controls", Options{})
	face := func(s stage) vector { return s.surfaces[10].corner }
	gap := func(s stage) float64 { return s.surfaces[11].corner.minus(face(s)).length() }
	for seed := range uint64(30) {
		s := newStage(t, "controls", Options{Seed: seed, Vary: true})
		start := s.Truth().Start
		counts[start["mode"]]++
		counts[start["note"]]++
		places[face(s)] = true
		if s.Lag() < 0 || s.Lag() > MaxLag || face(s).minus(face(plain)).length() > 0.03 || max(gap(s)-gap(plain), gap(plain)-gap(s)) > 1e-9 {
			t.Errorf("seed %d: a lag of %s, and the panel at %v", seed, s.Lag(), face(s))
		}
		calm := newStage(t, "controls", Options{Seed: seed, Vary: true, NoFaults: true}).Truth()
		if calm.Faults != nil || calm.Start["mode"] != start["mode"] {
			t.Errorf("seed %d with no faults: %+v", seed, calm)
		}
		if fixed := newStage(t, "controls", Options{Seed: seed}); !reflect.DeepEqual(fixed.Truth(), plain.Truth()) || face(fixed) != face(plain) {
			t.Errorf("seed %d, not varied: %+v", seed, fixed.Truth())
		}
	}
	if min(counts["cool"], counts["dry"], counts["shown"], counts["hidden"]) < 8 || len(places) != 30 {
		t.Errorf("%v, in %d places", counts, len(places))
	}
}

func TestOnlyAVariedRobotComesBackAskew(t *testing.T) {
	for _, vary := range []bool{false, true} {
		s := newStage(t, "controls", Options{Vary: vary})
		marked := s.pose
		for _, command := range []wire.Message{{Do: core.Mark, Pose: "a"}, {Do: core.BackUp, Metres: 1}, {Do: core.ReturnTo, Pose: "a"}} {
			s.do("", command)
		}
		if off := s.pose.at.minus(marked.at).length(); (off > 0) != vary || off > 0.03 {
			t.Errorf("varied %t: %.3f m off", vary, off)
		}
	}
}

func TestARockerWorksOnlyOnItsRaisedHalfWhichItsRangeShows(t *testing.T) {
	s := newStage(t, "controls", Options{})
	box := s.seen("Lamp").box
	at := func(command wire.Message, down int) wire.Message {
		command.Pixel, command.Size = &core.Point{(box.Min.X + box.Max.X) / 2, box.Min.Y + down*box.Dy()/4}, &core.Point{Width, Height}
		return command
	}
	lower := func() float64 { return s.do("", at(wire.Message{Do: core.Locate}, 3)).Range }
	raised := lower()
	for _, c := range []struct {
		down int
		lamp string
	}{{2, "on"}, {1, "on"}, {3, "off"}, {3, "off"}} {
		s.operate("", at(pressing(1), c.down))
		s.expect("lamp", c.lamp)
	}
	if sunk := lower() - raised; sunk < 0.002 || sunk > 0.005 {
		t.Errorf("the pressed half sank by %.4f m", sunk)
	}
}
