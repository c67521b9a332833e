package agent_test

import (
	"strings"
	"testing"
	"time"

	"tci/core"
	"tci/internal/testkit"
	"tci/planner"
	"tci/scenarios/sim"
)

// device is a display over three keys. Its rules, keys and faults are given by each test.
func device(t *testing.T, machine, shows string, keys [3]string, options sim.Options) *room {
	return enter(t, testkit.File(t, "device.yaml", `version: 1
goal: Set it
`+machine+`
room: {size: [3, 3, 2.5], pattern: planks}
robot: {at: [1.5, 2.4, 1.2]}
devices:
  - name: device
    wall: north
    at: [1.5, 1.2]
    size: [0.24, 0.15, 0.02]
    canvas: [600, 380]
    face:
      - {box: [0, 0, 600, 380], fill: "#dcdcd6", border: "#666666"}
      - {name: display, text: "`+shows+`", box: [40, 50, 560, 170], fill: "#08120e", ink: "#e8fff4", text_size: 56}
      - {shape: button, box: [40, 230, 190, 320], `+keys[0]+`}
      - {shape: button, box: [225, 230, 375, 320], `+keys[1]+`}
      - {shape: button, box: [410, 230, 560, 320], `+keys[2]+`}
`), options)
}

func brewer(t *testing.T, faults ...string) *room {
	const machine = "state: {cup: Tall, doing: ''}\nsuccess: {cup: Short, doing: Pouring}\nfaults: [{kind: miss, control: Short, chance: 0}]"
	return device(t, machine, "{cup} {doing}", [3]string{
		"name: Tall, text: Tall, on: {press: {set: {cup: Tall}}}", "name: Short, text: Short, on: {press: {set: {cup: Short}}}",
		"name: Pour, text: Pour, on: {press: {set: {doing: Pouring}}}",
	}, sim.Options{Faults: faults})
}

const pour = "{goal: Pour, steps: [{press: Short}, {press: Pour}], checks: [{look_at: the display, says: Pouring}]}"

func TestAChoiceThatShowsNoEffectIsNotCommitted(t *testing.T) {
	t.Parallel()
	brewer(t).expect(taskOf(pour), core.Verified, "Short", "Pour")
	if result := brewer(t, "miss").expect(taskOf(pour), core.Unknown, "Short"); !strings.Contains(result.Reason, "showed no effect") {
		t.Errorf("got %q", result.Reason)
	}
	r := brewer(t, "miss")
	r.planWith(taskOf(pour).Checks, press("Short"), press("Pour"), press("Pour"), press("Short"), press("Pour"))
	r.expect(nil, core.Verified, "Short", "Short", "Pour")
}

func TestASilentControlNeedsNoEffect(t *testing.T) {
	t.Parallel()
	r := brewer(t)
	task := taskOf(strings.Replace(pour, "{press: Short}", "{press: Tall, silent: true}, {press: Short}", 1))
	r.expect(task, core.Verified, "Tall", "Short", "Pour")
}

func TestASettingThatWasNotConfirmedIsSeenToRevert(t *testing.T) {
	t.Parallel()
	const machine = `state: {shown: 8, saved: 8}
success: {saved: 7}
rules: [{when: {shown: "!={saved}"}, after: 25s, copy: {shown: saved}}]
faults: [{kind: miss, control: Save, chance: 0}]`
	for verdict, faults := range map[core.Verdict][]string{core.Verified: nil, core.Failed: {"miss"}} {
		r := device(t, machine, "{shown}", [3]string{
			"name: Less, text: Less, on: {press: {add: {shown: -1}}}", "name: More, text: More, on: {press: {add: {shown: 1}}}",
			"name: Save, text: Save, on: {press: {copy: {saved: shown}}}",
		}, sim.Options{Faults: faults})
		task := taskOf(`{goal: Set, steps: [{press: Less}, {press: Save}], checks: [{look_at: the display, is: "7", kind: state}]}`)
		r.expect(task, verdict, "Less", "Save")
	}
}

func TestACountWaitsOutASlowDisplay(t *testing.T) {
	t.Parallel()
	const machine = "state: {set: 3, shown: 3}\nsuccess: {set: 6}\n" + `rules: [{when: {shown: "<{set}"}, after: 9s, add: {shown: 1}}]`
	r := device(t, machine, "{shown}", [3]string{
		"name: Less, text: Less, on: {press: {add: {set: -1}}}", "name: More, text: More, on: {press: {add: {set: 1}}}",
		"name: Spare, text: Spare, on: {press: []}",
	}, sim.Options{})
	task := taskOf(`{goal: Set, steps: [{press: More, until: {shows: 6, each: 1}}], checks: [{look_at: the display, is: "6", kind: state}]}`)
	r.expect(task, core.Verified, "More", "More", "More")
}

func TestASlowToggleIsNotPressedAgain(t *testing.T) {
	t.Parallel()
	r := plugRoom(t, "40s", sim.Options{})
	r.planWith(checksOf(plugLamp), press("Power"), core.Action{Verb: core.Done}, press("Power"))
	r.expect(nil, core.Verified, "Power")
}

func TestNeitherAMoveNorCannotTellLiftsTheInterlock(t *testing.T) {
	t.Parallel()
	r := plugRoom(t, "100ms", sim.Options{})
	meddle(r.Planner.Reading, func(_ planner.Question, a *planner.Answer) { a.Text = core.CannotTell })
	r.planWith(checksOf(plugSign), press("Power"), core.Action{Verb: core.Strafe, Metres: 0.04}, press(`the "Power" key`), press("Power"))
	r.expect(nil, core.Unknown, "Power")
}

// beacon is a lamp that flashes briefly while it is armed, and comes back by itself unless it is locked.
func TestAConfirmationThatCameTooLateIsRepeatedWithoutTheModel(t *testing.T) {
	t.Parallel()
	const machine = `state: {shown: 8, saved: 8}
success: {saved: 7}
rules: [{when: {shown: "!={saved}"}, after: 8s, copy: {shown: saved}}]`
	r := device(t, machine, "{shown}", [3]string{
		"name: Less, text: Less, on: {press: {add: {shown: -1}}}", "name: More, text: More, on: {press: {add: {shown: 1}}}",
		"name: Save, text: Save, on: {press: {copy: {saved: shown}}}",
	}, sim.Options{})
	checks := taskOf(`{goal: Set, steps: [{press: Less}], checks: [{look_at: the display, is: "7", kind: state}]}`).Checks
	r.planWith(checks, press("Less"), press("Save"), core.Action{Verb: core.Done}, press("Less"))
	r.Planner.Planning.Timeout = time.Minute
	meddle(r.Planner.Planning, func(planner.Question, *planner.Answer) { r.clock.Advance(10 * time.Second) })
	r.expect(nil, core.Verified, "Less", "Save", "Less", "Save")
}

const beacon = `version: 1
goal: Disarm it
state: {armed: yes, phase: 0}
success: {armed: no}
ranges: {phase: {min: 0, max: 7, wrap: true}}
rules:
  - {when: {armed: yes}, after: 400ms, add: {phase: 1}}
  - {when: {armed: no}, after: 40s, set: {armed: yes}}
room: {size: [3, 3, 2.5], pattern: tiles}
robot: {at: [1.5, 2.4, 1.2]}
devices:
  - name: beacon
    wall: north
    at: [1.5, 1.2]
    size: [0.2, 0.15, 0.02]
    canvas: [400, 300]
    face:
      - {box: [0, 0, 400, 300], fill: "#e4e4e0", border: "#555555"}
      - {name: lamp, shape: led, box: [170, 50, 230, 110], lit: {armed: yes, phase: 0}}
      - {name: Quiet, shape: button, box: [120, 170, 280, 260], text: Quiet, on: {press: {set: {armed: no}}}}
`

func TestALampIsWatchedAndNotGlimpsed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		check   string
		dead    []string
		verdict core.Verdict
		presses []string
	}{
		"it stops blinking":      {"lamp: unlit, kind: state", nil, core.Verified, []string{"Quiet"}},
		"it goes on blinking":    {"lamp: unlit, kind: state", []string{"Quiet"}, core.Failed, []string{"Quiet"}},
		"it does not stay dark":  {"lamp: unlit, for: 90s", nil, core.Failed, []string{"Quiet"}},
		"it stays dark for long": {"lamp: unlit, for: 15s", nil, core.Verified, []string{"Quiet"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := enter(t, testkit.File(t, "beacon.yaml", beacon), sim.Options{Dead: c.dead})
			r.expect(taskOf("{goal: Disarm, steps: [{press: Quiet}], checks: [{look_at: the lamp, "+c.check+"}]}"), c.verdict, c.presses...)
		})
	}
	r := enter(t, testkit.File(t, "beacon.yaml", beacon), sim.Options{Success: map[string]string{"armed": "yes"}})
	r.expect(taskOf("{goal: Arm, steps: [{press: Quiet}], checks: [{look_at: the lamp, lamp: blinking, kind: state}]}"), core.Verified)
}
