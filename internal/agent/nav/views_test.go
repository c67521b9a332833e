package nav

import (
	"cmp"
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	"tci/core"
)

func TestEachWayRoundEndsApartAndFacingTheSubject(t *testing.T) {
	robot := core.Abilities{Verbs: []core.Verb{core.BackUp, core.Strafe, core.Turn, core.Look}}
	rapid.Check(t, func(t *rapid.T) {
		distance, bearing := rapid.Float64Range(0.3, 2).Draw(t, "range"), rapid.Float64Range(-25, 25).Draw(t, "bearing")
		head := rapid.SampledFrom([]*core.Action{nil, {Verb: core.Look, Tilt: -20}, {Verb: core.Look, Pan: 15}}).Draw(t, "head")
		for _, way := range Around(distance, bearing, head, robot) {
			pan := cmp.Or(head, &core.Action{}).Pan
			left, ahead := math.Sincos((bearing + pan) * math.Pi / 180)
			left, ahead, turned, before := left*distance, ahead*distance, 0.0, bearing+pan
			for _, move := range way {
				if move.Verb == core.Look {
					pan = move.Pan
				}
				if turned += move.Degrees; move.Verb == core.Strafe {
					left -= move.Metres
				} else {
					ahead += move.Metres
				}
			}
			now := math.Atan2(left, ahead) * 180 / math.Pi
			apart := math.Abs(now-before) >= 10 || math.Hypot(left, ahead)-distance >= 0.3
			if !apart || math.Abs(now-turned-pan) > max(1, math.Abs(bearing), math.Abs(before)) {
				t.Fatalf("%v ends with the subject at %.0f°, facing %.0f°", way, now, turned)
			}
		}
	})
}

func TestWaysTowardsASubjectKeepClearOfIt(t *testing.T) {
	robot := core.Abilities{Verbs: []core.Verb{core.Strafe, core.Turn}}
	got := fmt.Sprint(Towards(1.6, -10, robot))
	if got != "[[turn 80° strafe -0.35 m turn -90°] [turn 80° strafe -0.7 m turn -90°]]" || Towards(1, 0, robot) != nil {
		t.Errorf("got %s", got)
	}
}

func TestMovesKeepToWhatTheRobotOffers(t *testing.T) {
	view := core.View{BackUp: 0.5, Turn: 90, Tilt: 20}
	for want, verbs := range map[string][]core.Verb{
		"back_up 0.5 m; turn 90°; look pan 0°, tilt 20°; ": {core.BackUp, core.Turn, core.Look},
		"look pan 90°, tilt 20°; ":                         {core.Look},
		"":                                                 {core.Press},
	} {
		got := ""
		for _, move := range Moves(view, core.Abilities{Verbs: verbs}) {
			got += move.String() + "; "
		}
		if got != want {
			t.Errorf("%v: %s", verbs, got)
		}
	}
}

func TestTheHeadMakesASmallTurn(t *testing.T) {
	robot := core.Abilities{Verbs: []core.Verb{core.Turn, core.Look}}
	got := fmt.Sprint(Moves(core.View{Turn: 45}, robot), Moves(core.View{Turn: 46}, robot))
	if got != "[look pan 45°, tilt 0°] [turn 46° look pan 0°, tilt 0°]" {
		t.Errorf("got %s", got)
	}
}
