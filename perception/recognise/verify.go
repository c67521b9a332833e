package recognise

import (
	"errors"
	"fmt"
	"image"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/pix"
	"tci/perception/internal/plane"
)

// verify returns the match if the frame shows the candidate at one of its guesses, and no other pose fits as well.
func (c candidate) verify(frame *image.RGBA, pyramid *plane.Pyramid) (_ Match, found bool, _ error) {
	const beyondDoubt = 0.9
	picture, err := c.picture()
	if err == nil && (picture == nil || picture.Rect.Size() != c.bounds.Max) {
		err = errors.New("it is not the one that was described")
	}
	if err != nil {
		return Match{}, false, fmt.Errorf("cannot use a stored picture: %w", err)
	}
	picture = plane.Packed(picture)
	c.outlined.Do(func() { c.face = c.faceIn(picture) })
	reference := plane.NewReference(plane.PyramidOf(picture), c.target().Union(c.face))
	defer reference.Close()
	// A varying box that fills most of the picture is still tracked, since a crop of a display has nothing else.
	reference.Varies = core.Filter(c.varies, func(box image.Rectangle) bool { return plane.Area(box) <= plane.Area(c.bounds)/2 })
	matches := map[plane.Homography]Match{}
	fits := func(h plane.Homography) bool {
		if _, known := matches[h]; !known {
			matches[h] = c.matchAt(reference, pyramid, h)
		}
		return matches[h].closeness > 0
	}
	poses := reference.Register(pyramid, c.guesses, fits)
	if len(poses) == 0 {
		return Match{}, false, nil
	}
	// Among identical keys, a pose that is off by one row would press the wrong key.
	h := poses[0]
	if len(poses) > 1 || matches[h].closeness*matches[h].Seen < beyondDoubt {
		if h, found = reference.Disambiguate(pyramid, h, poses[1:]...); !found || !fits(h) {
			return Match{}, false, nil
		}
	}
	match := matches[h]
	match.Differences = c.differences(picture, frame, pyramid, h)
	match.Same = len(match.Differences) == 0
	return match, true, nil
}

// matchAt returns the match for a pose. Its closeness is zero unless the panel is mostly alike there.
func (e *entry) matchAt(reference *plane.Reference, pyramid *plane.Pyramid, h plane.Homography) Match {
	const leastSeen, samples = 0.08, 32
	var s pix.Scope
	defer s.Close()
	match := Match{Entry: e.number, h: h, picture: e.bounds, frame: image.Rectangle{Max: pyramid.Size}}
	to, size := plane.Onto(e.face, samples/float64(longer(e.face)))
	match.Seen = float64(gocv.CountNonZero(*pyramid.Shown(&s, h.Inverse().Then(to), size))) / float64(size.X*size.Y)
	if match.Seen >= leastSeen {
		match.closeness = e.closeness(func(part image.Rectangle) plane.Agreement { return reference.Agreement(&s, pyramid, h, part) })
	}
	return match
}

// closeness is the share of the face's steady detail that is alike, or zero if that is too little. The less detail
// there is, the more must be alike.
func (e *entry) closeness(measure func(part image.Rectangle) plane.Agreement) float64 {
	const fewest, ample = 200, 6000 // Pixels.
	enough := func(t plane.Tally) bool { return t.Alike > fewest && t.Share() > 0.7+0.15*max(0, 1-t.Alike/ample) }
	agreement := measure(e.face)
	whole := agreement.In(e.face)
	agreement.Ignore(e.varies...)
	steady := agreement.In(e.face)
	// A face that is mostly display has little steady detail, so its surroundings are taken in.
	if steady.Detail < whole.Detail/2 {
		wider := measure(e.around(e.face, longer(e.face)/4))
		wider.Ignore(e.varies...)
		steady = wider.In(e.bounds)
	}
	switch {
	case e.hasOtherKeys(agreement):
		return 0
	case enough(steady):
		return steady.Share()
	// A crop of a display has nothing else, so there the digits must be the very same.
	case steady.Detail < whole.Detail/2 && enough(whole) && whole.Share() > 0.9:
		return whole.Share()
	}
	return 0
}

// hasOtherKeys is true if most keys bear other labels than the picture's, which means another panel of the same make.
func (e *entry) hasOtherKeys(agreement plane.Agreement) bool {
	const fewest, leastLabel = 400, 30 // Pixels.
	var all plane.Tally
	marked, relabelled := 0, 0
	for _, part := range e.parts {
		own, label := agreement.In(part), agreement.In(part.Inset(min(part.Dx(), part.Dy())/4))
		all = plane.Tally{Detail: all.Detail + own.Detail, Alike: all.Alike + own.Alike}
		if label.Detail >= leastLabel {
			marked++
			if label.Share() < 0.65 {
				relabelled++
			}
		}
	}
	return (all.Detail > fewest && all.Share() < 0.4) || (marked >= 4 && 5*relabelled > 3*marked)
}
