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

// sighting is a thing with how it appears in a picture. Its Box is the Projection's.
type sighting struct {
	sim.Object
	sim.Projection
}

func (s sighting) rect() image.Rectangle { return s.Box.Rect() }

func (s sighting) side() int { return s.Box.ShortSide() }

func (s sighting) legible() bool {
	if s.Reads == "" && s.Text != "" {
		return s.textLegible()
	}
	return s.side() >= leastRead && s.Share >= 0.25
}

// textLegible allows for the margin round the letters.
func (s sighting) textLegible() bool { return s.rect().Dy() >= leastText && s.Share >= 0.8 }

func (s sighting) within(crop core.Box) bool {
	return crop == core.Box{} || crop.Contains(s.Box.Centre())
}

// inView lists what shows in a crop of a scene's picture, from back to front.
func inView(scene sim.Scene, crop core.Box) (sightings []sighting) {
	for _, thing := range scene.Objects() {
		s := sighting{thing, scene.Project(thing)}
		if s.side() >= leastFound && (crop == core.Box{} || s.rect().Overlaps(crop.Rect())) {
			sightings = append(sightings, s)
		}
	}
	return sightings
}

// find returns the thing in view that a phrase names. Of several, it prefers a useful one, and then the one in front or the largest.
func find(scene sim.Scene, sightings []sighting, phrase string, useful func(sighting) bool) (best sighting, found bool) {
	meant := Resolve(scene.AllObjects(), phrase)
	for _, s := range sightings {
		if !slices.ContainsFunc(meant, func(thing sim.Object) bool { return thing.ID == s.ID }) {
			continue
		}
		better := s.rect().Overlaps(best.rect()) || s.side() > best.side()
		if !found || cmp.Or(oneIf(useful(s))-oneIf(useful(best)), oneIf(better)) > 0 {
			best, found = s, true
		}
	}
	return best, found
}

func (a answerer) point(scene sim.Scene, q planner.Question) core.Box {
	sightings := inView(scene, q.Crop)
	target, found := find(scene, sightings, q.Subject, func(s sighting) bool { return s.On != nil })
	if !found {
		return a.invented(scene, sightings, q.Subject)
	}
	about := []any{"point", target.Device, target.Name, a.noise.viewpoint(target.Projection)}
	if !a.noise.strikes(mispointShare, about...) {
		return target.Box
	}
	if a.noise.has(misses) {
		below := target.rect().Add(image.Pt(0, target.rect().Dy())).Intersect(q.Frame.Image.Rect)
		return pick(a.noise, []core.Box{{}, core.BoxOf(below)}, about...)
	}
	if other, ok := neighbour(sightings, target); ok {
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
		names = append(names, core.Map(step.Checks, subject)...)
		if step.Action.Verb.Aimed() {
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
func (a answerer) invented(scene sim.Scene, sightings []sighting, subject string) core.Box {
	sightings = slices.DeleteFunc(sightings, func(s sighting) bool { return s.Face })
	if len(sightings) == 0 || !a.noise.has(invents) || !a.noise.strikes(inventShare, "invent", subject, a.noise.viewpoint(scene.Ahead())) {
		return core.Box{}
	}
	// Each thing has a fixed rank, so the same thing is chosen from wherever it is in view.
	rank := func(s sighting) float64 { return a.noise.uniform("invent", subject, identity(s.Object)) }
	return slices.MinFunc(sightings, func(x, y sighting) int { return cmp.Compare(rank(x), rank(y)) }).Box
}

// centred returns the frontmost thing of some sort at the middle of a crop.
func centred(scene sim.Scene, crop core.Box, wanted func(sighting) bool) (sighting, bool) {
	for _, s := range slices.Backward(inView(scene, crop)) {
		if wanted(s) && s.Box.Contains(crop.Centre()) {
			return s, true
		}
	}
	return sighting{}, false
}

// neighbour returns the nearest other named thing. For a control, that is a control if there is one.
func neighbour(sightings []sighting, target sighting) (sighting, bool) {
	centre := target.Box.Centre()
	others := slices.DeleteFunc(slices.Clone(sightings), func(s sighting) bool {
		return s.Face || s.Name == "" || s.Name == target.Name || s.Box.Contains(centre) || target.Box.Contains(s.Box.Centre())
	})
	if len(others) == 0 {
		return sighting{}, false
	}
	unlike := func(s sighting) int { return oneIf(target.On != nil && s.On == nil) }
	distance := func(s sighting) float64 {
		other := s.Box.Centre()
		return math.Hypot(float64(other[0]-centre[0]), float64(other[1]-centre[1]))
	}
	return slices.MinFunc(others, func(a, b sighting) int { return cmp.Or(unlike(a)-unlike(b), cmp.Compare(distance(a), distance(b))) }), true
}

// subjectInCrop returns what a reader takes for the subject. If the crop was cut round another thing, the reader reads that.
func subjectInCrop(scene sim.Scene, sightings []sighting, q planner.Question) (sighting, bool) {
	// A crop with a lamp's margin is four times the lamp's area, or more at the picture's edge.
	const cutRound = 0.15
	subject, found := find(scene, sightings, q.Subject, func(s sighting) bool { return stateOf(s.Element) != "" })
	if q.Crop == (core.Box{}) {
		return subject, found
	}
	if found = found && (subject.within(q.Crop) || subject.Face); found && subject.Box.Contains(q.Crop.Centre()) {
		return subject, true
	}
	best := cutRound
	for _, s := range sightings {
		if share := s.Box.IoU(q.Crop); !s.Face && share >= best && s.Box.Contains(q.Crop.Centre()) {
			subject, found, best = s, true, share
		}
	}
	return subject, found
}
