package standin

import (
	"cmp"
	"image"
	"math"
	"slices"

	"tci/core"
	"tci/planner"
	"tci/scenarios/sim"
)

// The least sizes in the picture, in pixels: of a thing's shorter side, and of a line of text.
const leastFound, leastRead, leastText = 3, 5, 8

// seen is a thing in a picture. Its Box is the sight's.
type seen struct {
	sim.Thing
	sim.Sight
}

func (s seen) rect() image.Rectangle { return s.Box.Rect() }

func (s seen) side() int { return min(s.rect().Dx(), s.rect().Dy()) }

func (s seen) legible() bool {
	if s.Reads == "" && s.Text != "" {
		return s.textLegible()
	}
	return s.side() >= leastRead && s.Share >= 0.25
}

// textLegible allows for the margin round the letters.
func (s seen) textLegible() bool { return s.rect().Dy() >= leastText && s.Share >= 0.8 }

func (s seen) within(crop core.Box) bool {
	return crop == core.Box{} || crop.Contains(s.Box.Centre())
}

// inView lists what shows in a crop of a scene's picture, from back to front.
func inView(scene sim.Scene, crop core.Box) (sights []seen) {
	for _, thing := range scene.Things() {
		s := seen{thing, scene.Sight(thing)}
		if s.side() >= leastFound && (crop == core.Box{} || s.rect().Overlaps(crop.Rect())) {
			sights = append(sights, s)
		}
	}
	return sights
}

// find returns the sight that some words name. Of several, it takes the most
// useful, and then the one in front or the largest.
func find(scene sim.Scene, sights []seen, words string, useful func(seen) bool) (best seen, found bool) {
	meant := Resolve(scene.Everything(), words)
	for _, s := range sights {
		if !slices.ContainsFunc(meant, func(thing sim.Thing) bool { return thing.ID == s.ID }) {
			continue
		}
		better := s.rect().Overlaps(best.rect()) || s.side() > best.side()
		if !found || cmp.Or(count(useful(s))-count(useful(best)), count(better)) > 0 {
			best, found = s, true
		}
	}
	return best, found
}

func (a answerer) point(scene sim.Scene, q planner.Question) core.Box {
	sights := inView(scene, q.Crop)
	target, found := find(scene, sights, q.Subject, func(s seen) bool { return s.On != nil })
	if !found {
		return a.invented(scene, sights, q.Subject)
	}
	about := []any{"point", target.Device, target.Name, a.noise.viewpoint(target.Sight)}
	if !a.noise.strikes(mispointShare, about...) {
		return target.Box
	}
	if a.noise.has(misses) {
		below := target.rect().Add(image.Pt(0, target.rect().Dy())).Intersect(q.Frame.Image.Rect)
		return pick(a.noise, []core.Box{{}, core.BoxOf(below)}, about...)
	}
	if other, ok := neighbour(sights, target); ok {
		return other.Box
	}
	return target.Box
}

// withPlaces points at what a plan names, with the errors of any other pointing.
func (a answerer) withPlaces(answer planner.Answer, scene sim.Scene, q planner.Question) planner.Answer {
	if q.Brief == nil || !q.Brief.Boxes {
		return answer
	}
	subject := func(check core.Check) string { return check.Subject }
	names := core.Map(answer.Checks, subject)
	for _, step := range append([]planner.Step{answer.Step}, answer.Then...) {
		if names = append(names, core.Map(step.Checks, subject)...); step.Action.Verb.Aimed() {
			names = append(names, step.Action.Target)
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if box := a.point(scene, planner.Question{Frame: q.Frame, Subject: name}); box != (core.Box{}) {
			answer.Places = append(answer.Places, core.Region{Name: name, Box: box})
		}
	}
	return answer
}

// invented is the box for something that is not in view: none or, from a pointer that invents, another thing's.
func (a answerer) invented(scene sim.Scene, sights []seen, subject string) core.Box {
	sights = slices.DeleteFunc(sights, func(s seen) bool { return s.Face })
	if len(sights) == 0 || !a.noise.has(invents) || !a.noise.strikes(inventShare, "invent", subject, a.noise.viewpoint(scene.Ahead())) {
		return core.Box{}
	}
	// Each thing has its own rank, so the same one wins wherever it is in view.
	rank := func(s seen) float64 { return a.noise.uniform("invent", subject, identity(s.Thing)) }
	return slices.MinFunc(sights, func(x, y seen) int { return cmp.Compare(rank(x), rank(y)) }).Box
}

// centred returns the frontmost thing of some sort at the middle of a crop.
func centred(scene sim.Scene, crop core.Box, wanted func(seen) bool) (seen, bool) {
	for _, s := range slices.Backward(inView(scene, crop)) {
		if wanted(s) && s.Box.Contains(crop.Centre()) {
			return s, true
		}
	}
	return seen{}, false
}

// neighbour returns the nearest other named thing. For a control, that is a control if there is one.
func neighbour(sights []seen, target seen) (seen, bool) {
	centre := target.Box.Centre()
	others := slices.DeleteFunc(slices.Clone(sights), func(s seen) bool {
		return s.Face || s.Name == "" || s.Name == target.Name || s.Box.Contains(centre) || target.Box.Contains(s.Box.Centre())
	})
	if len(others) == 0 {
		return seen{}, false
	}
	unlike := func(s seen) int { return count(target.On != nil && s.On == nil) }
	distance := func(s seen) float64 {
		other := s.Box.Centre()
		return math.Hypot(float64(other[0]-centre[0]), float64(other[1]-centre[1]))
	}
	return slices.MinFunc(others, func(a, b seen) int { return cmp.Or(unlike(a)-unlike(b), cmp.Compare(distance(a), distance(b))) }), true
}

// lookedAt returns what a reader takes for the subject: whatever the crop was
// cut round, since a reader cannot know that it is another thing.
func lookedAt(scene sim.Scene, sights []seen, q planner.Question) (seen, bool) {
	// A crop with a lamp's margin is four times the lamp's area, or more at the picture's edge.
	const cutRound = 0.15
	subject, found := find(scene, sights, q.Subject, func(s seen) bool { return stateOf(s.Element) != "" })
	if q.Crop == (core.Box{}) {
		return subject, found
	}
	if found = found && (subject.within(q.Crop) || subject.Face); found && subject.Box.Contains(q.Crop.Centre()) {
		return subject, true
	}
	best := cutRound
	for _, s := range sights {
		if share := s.Box.IoU(q.Crop); !s.Face && share >= best && s.Box.Contains(q.Crop.Centre()) {
			subject, found, best = s, true, share
		}
	}
	return subject, found
}
