package export

import (
	"fmt"
	"image"
	"slices"

	"tci/core"
)

// stateTopics ask what state a picture shows, of a few of an episode's states.
func stateTopics(_ *corpus, e *episode, d dice) (topics []topic) {
	const most = 3
	for _, s := range shuffled(d, e.shots) {
		for _, t := range shuffled(d, s.states()) {
			if len(topics) == most || slices.ContainsFunc(topics, func(other topic) bool { return other.key == t.String() || other.still == s }) {
				continue
			}
			topics = append(topics, topic{
				key: t.String(), query: "Which of these describes the state in the image?", truth: e.source(), still: s,
				offer: func(_ string, d dice) []options {
					return statementSets(d, t, s.states(), func(t thing) []string { return e.device.otherValues(t, func(string) bool { return false }) })
				},
			})
		}
	}
	return topics
}

// mark is a lettered disc on a control. It sits off the centre, so that the control's own label can be read.
type mark struct {
	at     image.Point
	radius int
}

func markOn(box core.Box, picture image.Point) *mark {
	r := box.Rect()
	return &mark{r.Min.Add(r.Size().Mul(22).Div(100)), max(8, max(picture.X, picture.Y)/100)}
}

// groundingTopics ask which of four marked controls has a name. Of a simulated
// frame any control is asked for, since the one that is operated tends to be in the middle.
func groundingTopics(_ *corpus, e *episode, d dice) (topics []topic) {
	const most = 2
	for _, s := range shuffled(d, e.operations()) {
		picture, targets, others := s.before, []thing(nil), []thing(nil)
		if control, found := s.grounded(); found && s.right {
			picture, targets = s.ground, []thing{control}
		} else if picture != nil && picture.whole {
			others = where(picture.things, func(t thing) bool { return t.Control && t.Clear })
			targets = shuffled(d, markable(others, picture))
		}
		if targets = markable(targets, picture); len(targets) == 0 || len(topics) == most {
			continue
		}
		target := targets[0]
		topics = append(topics, topic{
			key: target.Name, query: fmt.Sprintf(`Which of the marked points is on the control "%s"?`, target.Name), truth: e.source(), still: picture,
			offer: func(_ string, d dice) []options {
				if !picture.whole {
					others = e.device.carried(d, picture, target.Name)
				}
				var wrongs []option
				for _, other := range markable(others, picture) {
					if !other.Box.Rect().Overlaps(target.Box.Rect().Inset(2)) {
						wrongs = append(wrongs, option{mark: markOn(other.Box, picture.size)})
					}
				}
				apart := func(a, b option) bool {
					gap := a.mark.at.Sub(b.mark.at)
					return max(gap.X, -gap.X, gap.Y, -gap.Y) > 3*a.mark.radius
				}
				return drawSets(d, []option{{mark: markOn(target.Box, picture.size)}}, wrongs, apart, apart)
			},
		})
	}
	return topics
}

// markable leaves out controls that a mark would hide, and those that hold others, as a screen to swipe does.
func markable(controls []thing, picture *shot) []thing {
	return where(controls, func(t thing) bool {
		r := t.Box.Rect()
		return min(r.Dx(), r.Dy()) >= 3*markOn(t.Box, picture.size).radius && !slices.ContainsFunc(controls, func(other thing) bool {
			return other.Name != t.Name && other.Box.Rect().In(r)
		})
	})
}
