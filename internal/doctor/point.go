package doctor

import (
	"context"
	"fmt"

	"tci/planner"
	"tci/planner/lmm"
)

// conventions has a profile for each way of giving a box.
var conventions = []string{"generic", "pixels", "gemini"}

func convention(p lmm.Profile) string {
	unit, order := "0 to 1000", "x"
	if p.Pixels {
		unit = "pixels"
	}
	if p.YFirst {
		order = "y"
	}
	return unit + ", " + order + " first"
}

// point tries the model's own convention, and then the others, since many
// models keep to the one they were trained on whatever the prompt says.
func (m modelCheck) point(ctx context.Context) (bool, error) {
	own := m.model.Profile
	hits, asked, err := pointAtKeys(ctx, m.source)
	f := Finding{Check: "point", Detail: fmt.Sprintf("%d of %d keys hit, with boxes in %s", hits, asked, convention(own))}
	found := own
	for _, family := range conventions {
		if err != nil || enough(hits) {
			break
		}
		model, source, failure := m.Open(family)
		if err = failure; err == nil && convention(model.Profile) != convention(own) {
			found = model.Profile
			hits, asked, err = pointAtKeys(ctx, source)
		}
	}
	if err != nil {
		return false, err
	}
	f.Facts = facts{"able": enough(hits)}
	if enough(hits) {
		f.Facts["convention"] = convention(found)
	}
	switch {
	case enough(hits) && convention(found) != convention(own):
		f.Detail += fmt.Sprintf(", but %d of %d in %s", hits, asked, convention(found))
		f.Status, f.Fix = warnOrFail(!own.Points), fmt.Sprintf("set %s.profile to %s", m.Key, found.Family)
	case enough(hits):
		f.Status, f.Fix = unless(own.Points, Warn), fmt.Sprintf("its profile keeps it from pointing; to let it, set %s.profile to generic", m.Key)
	case own.Points:
		f.Status, f.Detail = Fail, f.Detail+", and no other convention fits"
		f.Fix = fmt.Sprintf("it would aim at the wrong place: set %s.profile to gemma3 if it plans and to reader if not, "+
			"or name another model in point_model", m.Key)
	default:
		f.Status, f.Detail = Warn, "it cannot, in any convention, and its profile keeps it from trying"
		f.Fix = "use controls that have a printed name or are taught, or name another model in point_model"
	}
	m.add(f)
	return f.Status == Pass, nil
}

func enough(hits int) bool { return hits >= len(keys)-1 }

// pointAtKeys gives up at the second miss. A hit is where the robot would press.
func pointAtKeys(ctx context.Context, source *planner.Source) (hits, asked int, err error) {
	frame := drawPanel("Ready", false)
	for _, key := range keys {
		answer, _, err := ask(ctx, source, planner.Question{Kind: planner.Point, Frame: frame, Subject: fmt.Sprintf("the %q button", key.Name)})
		if err != nil {
			return hits, asked, err
		}
		if hits, asked = hits+oneIf(key.Box.Contains(answer.Box.Centre())), asked+1; asked-hits == 2 {
			break
		}
	}
	return hits, asked, nil
}
