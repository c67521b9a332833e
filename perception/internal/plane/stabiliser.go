package plane

import (
	"image"
	"slices"
	"sync"

	"gocv.io/x/gocv"

	"tci/core/pix"
)

// Stabiliser registers whole frames with one reference frame. A Tracker locates one target, whereas here every key of a
// panel must be aligned to a pixel or two. It keeps no state between frames, so a video can be followed in both
// directions.
type Stabiliser struct {
	*Reference
	keypoints func() []Keypoint
	// pitches are the offsets from a key to its look-alikes.
	pitches      func() []Point
	coarse, fine landmarks
}

// landmarks are the corners that are followed on one layer of the reference.
type landmarks struct {
	layer
	flat   *gocv.Mat
	points []Point
	panel  image.Rectangle
}

// Pose maps the reference to another picture.
type Pose struct {
	To Homography
	// Support counts the inlying corners, and Share is their share of the corners in view.
	Support int
	Share   float64
}

// Found reports whether the pose has enough support. The limits allow for a hand that hides most of the panel.
func (p Pose) Found() bool {
	return p.Support >= 10 && p.Share >= 0.2 || p.Support >= 6 && p.Share >= 0.45
}

// NewStabiliser takes ownership of a pyramid. The panel's corners outweigh those at other depths. key is the box of one
// of the panel's keys, or is empty.
func NewStabiliser(v *Pyramid, panel, key image.Rectangle) *Stabiliser {
	s := &Stabiliser{Reference: NewReference(v, panel), pitches: func() []Point { return nil }}
	s.keypoints = sync.OnceValue(s.Describe)
	if !key.Empty() {
		s.pitches = NewReference(v, key).twins
	}
	s.coarse, s.fine = s.landmarksOn(v.coarse, 6), s.landmarksOn(v.fine, 12)
	return s
}

func (s *Stabiliser) landmarksOn(l layer, spacing float64) landmarks {
	const onPanel, elsewhere = 90, 30
	var scope pix.Scope
	defer scope.Close()
	marks := landmarks{layer: l, flat: normalised(&s.scope, l.grey), panel: l.from.Bounds(s.target)}
	roomOn, roomOff := onPanel, elsewhere
	for _, p := range features(evened(&scope, smoothed(&scope, l.grey)), 400, spacing) {
		room := &roomOff
		if p.In(marks.panel) {
			room = &roomOn
		}
		if *room > 0 && p.In(pix.Bounds(l.grey).Inset(reach+2)) {
			*room--
			marks.points = append(marks.points, p)
		}
	}
	return marks
}

// Follow aligns the guesses, the likeliest first, and returns the best pose. expected is the previous frame's Share. If
// search is true and no guess fits, the picture is searched by keypoints.
func (s *Stabiliser) Follow(v *Pyramid, expected float64, search bool, guesses ...Homography) Pose {
	const good, mostSearched = 0.75, 3
	best := Pose{To: guesses[0]}
	try := func(guess Homography, levels int) {
		if p := s.correct(v, s.coarse, guess, levels); p.Support > best.Support && (p.Found() || !best.Found()) {
			best = p
		}
	}
	for _, guess := range guesses {
		if try(guess, 3); best.Found() && best.Share > good*expected {
			return s.refined(v, best)
		}
	}
	if search && !best.Found() {
		found := v.Guesses(s.keypoints())
		for _, guess := range found[:min(len(found), mostSearched)] {
			try(guess.homography(), 2)
		}
	}
	if best.Support < 6 {
		return Pose{To: guesses[0]}
	}
	// A sudden loss of support may mean that the pose has slipped along a row of similar keys.
	for _, pitch := range slices.Clone(s.pitches()) {
		try(Shift(pitch.X, pitch.Y).Then(best.To), 1)
	}
	if try(best.To, 1); !best.Found() {
		return Pose{To: guesses[0]}
	}
	return s.refined(v, best)
}

// refined corrects a pose on the fine layer, unless the picture is too far or too blurred for that.
func (s *Stabiliser) refined(v *Pyramid, p Pose) Pose {
	if fine := s.correct(v, s.fine, p.To, 1); fine.Found() && fine.Share > p.Share/2 {
		p.To = fine.To
	}
	return p
}

func (s *Stabiliser) correct(v *Pyramid, marks landmarks, guess Homography, levels int) Pose {
	const tolerance, tries, offPanel = 1.2, 60, 0.25
	if !s.plausible(guess) {
		return Pose{}
	}
	toView := marks.from.Inverse().Then(guess)
	shown := slices.DeleteFunc(slices.Clone(marks.points), func(p Point) bool { return !toView.Of(p).In(v.bounds().Inset(4)) })
	if len(shown) < 6 {
		return Pose{}
	}
	var scope pix.Scope
	defer scope.Close()
	rendered := v.render(&scope, toView.Inverse(), marks.scale()/guess.Scale(s.centre), pix.Bounds(marks.grey).Max)
	pairs := flow(marks.flat, normalised(&scope, rendered), shown, levels)
	for i, p := range pairs {
		if !p.from.In(marks.panel) {
			pairs[i].weight = offPanel
		}
	}
	correction, inliers := fit(pairs, tolerance, tries)
	h := marks.from.Then(correction).Then(toView)
	if len(inliers) == 0 || !s.plausible(h) {
		return Pose{}
	}
	return Pose{h, len(inliers), float64(len(inliers)) / float64(len(shown))}
}
