package plane

import (
	"image"
	"slices"
	"sync"

	"gocv.io/x/gocv"

	"tci/core/pix"
)

// Stabiliser registers whole frames with one reference frame. A Tracker places one target, whereas every key of
// a panel must come to lie within a pixel or two here. It holds no state, so a video can be followed both ways.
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

// Placing takes the reference to a view.
type Placing struct {
	To Homography
	// Support counts the corners that bear it out, and Share is their part of those in view.
	Support int
	Share   float64
}

// Found allows for a hand that hides most of the panel.
func (p Placing) Found() bool {
	return p.Support >= 10 && p.Share >= 0.2 || p.Support >= 6 && p.Share >= 0.45
}

// NewStabiliser takes over a view. The panel leads where things at other depths disagree. Key is one of its keys, or is empty.
func NewStabiliser(v *View, panel, key image.Rectangle) *Stabiliser {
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
	marks := landmarks{layer: l, flat: flatten(&s.scope, l.grey), panel: l.from.Bounds(s.target)}
	room := map[bool]int{true: onPanel, false: elsewhere}
	for _, p := range features(evened(&scope, smoothed(&scope, l.grey)), 400, spacing) {
		if on := p.In(marks.panel); room[on] > 0 && p.In(pix.Bounds(l.grey).Inset(reach+2)) {
			room[on]--
			marks.points = append(marks.points, p)
		}
	}
	return marks
}

// Follow corrects the best of some guesses, of which the first is the likeliest. expected is the Share of the frame before.
// With search, a view that none of them fits is searched by keypoints.
func (s *Stabiliser) Follow(v *View, expected float64, search bool, guesses ...Homography) Placing {
	const good, mostSearched = 0.75, 3
	best := Placing{To: guesses[0]}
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
		return Placing{To: guesses[0]}
	}
	// Support that falls at once may be a slip along a row of like keys.
	for _, pitch := range slices.Clone(s.pitches()) {
		try(Shift(pitch.X, pitch.Y).Then(best.To), 1)
	}
	if try(best.To, 1); !best.Found() {
		return Placing{To: guesses[0]}
	}
	return s.refined(v, best)
}

// refined keeps the coarse placing of a view that is too far or too blurred for the fine layer.
func (s *Stabiliser) refined(v *View, p Placing) Placing {
	if fine := s.correct(v, s.fine, p.To, 1); fine.Found() && fine.Share > p.Share/2 {
		p.To = fine.To
	}
	return p
}

func (s *Stabiliser) correct(v *View, marks landmarks, guess Homography, levels int) Placing {
	const tolerance, tries, offPanel = 1.2, 60, 0.25
	if !s.plausible(guess) {
		return Placing{}
	}
	toView := marks.from.Inverse().Then(guess)
	shown := slices.DeleteFunc(slices.Clone(marks.points), func(p Point) bool { return !toView.Of(p).In(v.bounds().Inset(4)) })
	if len(shown) < 6 {
		return Placing{}
	}
	var scope pix.Scope
	defer scope.Close()
	rendered := v.render(&scope, toView.Inverse(), marks.scale()/guess.Scale(s.centre), pix.Bounds(marks.grey).Max)
	pairs := flow(marks.flat, flatten(&scope, rendered), shown, levels)
	for i, p := range pairs {
		if !p.from.In(marks.panel) {
			pairs[i].weight = offPanel
		}
	}
	correction, inliers := fit(pairs, tolerance, tries)
	h := marks.from.Then(correction).Then(toView)
	if len(inliers) == 0 || !s.plausible(h) {
		return Placing{}
	}
	return Placing{h, len(inliers), float64(len(inliers)) / float64(len(shown))}
}
