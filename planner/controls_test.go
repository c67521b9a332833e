package planner

import (
	"testing"

	"tci/core"
)

func TestANameTellsItsKindAndAPanelsQuotedNameIsNotTheControls(t *testing.T) {
	for target, want := range map[string]struct {
		kind   core.LabelKind
		quoted bool
	}{
		"the light switch":           {core.KindRocker, false},
		"the toggle switch":          {core.KindLever, false},
		"the top half of the switch": {core.KindKey, false},
		"Start":                      {core.KindText, false},
		`the white toggle lever on the "PUMP" panel`: {core.KindLever, false},
		`the knob of the "Level" control box`:        {core.KindKnob, false},
		`the "Start" button on the "Washer" panel`:   {core.KindKey, true},
	} {
		kind, name := KindNamed(target), nameIn(target)
		if kind != want.kind || name.quoted != want.quoted || (name.quoted && name.bare != "start") {
			t.Errorf("%s: %q, %+v", target, kind, name)
		}
	}
}
