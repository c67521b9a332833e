package export

import (
	"fmt"
	"image"
	"math/rand/v2"
	"slices"

	"tci/core"
)

// stateTopics ask what state a picture shows. An episode gives a few, each with a picture and a state of its own.
func stateTopics(_ *corpus, e *episode, rng *rand.Rand) (topics []topic) {
	const most = 3
	for _, s := range shuffled(rng, e.shots) {
		for _, t := range shuffled(rng, s.states()) {
			repeats := func(other topic) bool { return other.key == t.String() || other.still == s }
			if len(topics) == most || slices.ContainsFunc(topics, repeats) {
				continue
			}
			topics = append(topics, topic{
				key: t.String(), query: "Which of these describes the state in the image?", truth: e.source(), still: s,
				offer: func(_ string, rng *rand.Rand) []options {
					return statementSets(rng, t, s.states(), func(t object) []string { return e.device.otherValues(t, nil) })
				},
			})
		}
	}
	return topics
}

// marker is a lettered disc on a control. It sits off the centre, so that the control's own label can be read.
type marker struct {
	at     image.Point
	radius int
}

func markerOn(box core.Box, picture image.Point) *marker {
	r := box.Rect()
	return &marker{r.Min.Add(r.Size().Mul(22).Div(100)), max(8, max(picture.X, picture.Y)/100)}
}

// groundingTopics ask which of four marked controls has a name. In a simulated frame any
// control may be the answer, since the one that is operated tends to be in the middle.
func groundingTopics(_ *corpus, e *episode, rng *rand.Rand) (topics []topic) {
	const most = 2
	for _, s := range shuffled(rng, e.operations()) {
		picture, targets, others := s.before, []object(nil), []object(nil)
		if control, found := s.grounded(); found && s.right {
			picture, targets = s.ground, []object{control}
		} else if picture != nil && picture.whole {
			others = core.Filter(picture.objects, func(t object) bool { return t.Control && t.Clear })
			targets = shuffled(rng, markable(others, picture))
		}
		targets = markable(targets, picture)
		if len(targets) == 0 || len(topics) == most {
			continue
		}
		target := targets[0]
		topics = append(topics, topic{
			key: target.Name, query: fmt.Sprintf(`Which of the marked points is on the control "%s"?`, target.Name),
			truth: e.source(), still: picture,
			offer: func(_ string, rng *rand.Rand) []options {
				if !picture.whole {
					others = e.device.trackControls(rng, picture, target.Name)
				}
				var wrongs []option
				for _, other := range markable(others, picture) {
					if !other.Box.Rect().Overlaps(target.Box.Rect().Inset(2)) {
						wrongs = append(wrongs, option{marker: markerOn(other.Box, picture.size)})
					}
				}
				apart := func(a, b option) bool {
					gap := a.marker.at.Sub(b.marker.at)
					return max(core.Abs(gap.X), core.Abs(gap.Y)) > 3*a.marker.radius
				}
				return drawSets(rng, []option{{marker: markerOn(target.Box, picture.size)}}, wrongs, apart, apart)
			},
		})
	}
	return topics
}

// markable leaves out controls that a marker would hide, and those that contain other controls, as a screen to swipe does.
func markable(controls []object, picture *shot) []object {
	return core.Filter(controls, func(t object) bool {
		contains := func(other object) bool { return other.Name != t.Name && other.Box.Rect().In(t.Box.Rect()) }
		return t.Box.ShortSide() >= 3*markerOn(t.Box, picture.size).radius && !slices.ContainsFunc(controls, contains)
	})
}
