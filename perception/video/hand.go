package video

import (
	"image"
	"slices"
	"sync"
	"time"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/perception/internal/plane"
)

// hand is whatever reaches in front of the surface in one frame: a hand, a glove, a gripper.
type hand struct {
	// cells are those that it hides, and nil if there is none.
	cells bitmap
	// area counts the cells of its largest piece, whose box and tip are in pixels of the canvas.
	area int
	box  image.Rectangle
	tip  plane.Point
	// rivals are other candidates for the tip of a gripper, whose shape does not tell its finger from its corners.
	rivals []plane.Point
	// reach is how far the tip is from where the hand crosses the edge of the view.
	reach float64
}

// covered is the share of a box that a hand hides in a sample.
func (s *Surface) covered(i int, box image.Rectangle) float64 {
	cells, hidden, all := s.poses[i].hand.cells, 0, 0
	if cells == nil {
		return 0
	}
	for y := box.Min.Y; y < box.Max.Y; y += cell {
		for x := box.Min.X; x < box.Max.X; x += cell {
			all++
			if cells.has(s.cellOf(x, y)) {
				hidden++
			}
		}
	}
	return float64(hidden) / float64(max(all, 1))
}

// handFinder compares each frame with two backgrounds: the usual one, over the whole clip, and a running average. The
// running one absorbs lamps that have lit and reflections that have moved. The usual one corrects its mistakes.
type handFinder struct{ usual, recent []colour }

func (f *handFinder) find(v canvasFrame, gain colour) (h hand) {
	const thin, gap, leastShare, largeShare = 2, 3, 500, 120
	now := make([]colour, len(v.cells))
	foreign := newMask(v.shown.size)
	for k := range now {
		now[k] = v.cells[k].over(gain)
	}
	for k := range now {
		if v.shown.marks[k] == 1 && hides(now, f.recent, k, foreign.size) && hides(now, f.usual, k, foreign.size) {
			foreign.marks[k] = 1
		}
	}
	hidden, rim := newMask(foreign.size), rimOf(v.shown)
	best, faint := 0, sync.OnceValue(func() []blob { return f.faintAtEdge(now, v.shown, rim) })
	for _, b := range foreign.morphed(gocv.MorphOpen, thin).blobs(gap, len(now)/leastShare) {
		root := core.Filter(b.pixels, func(k int) bool { return rim.marks[k] == 1 })
		// An arm of nearly the wall's colour leaves its hand joined to the edge only faintly.
		var arm []int
		if len(b.pixels) > len(now)/largeShare {
			if i := slices.IndexFunc(faint(), func(f blob) bool { return slices.Contains(f.pixels, b.pixels[0]) }); i >= 0 {
				arm = faint()[i].pixels
			}
		}
		if len(root) < 3 && arm != nil {
			root = nearestEdge(b, foreign.size)
		}
		if len(root) < 3 || !hasOutline(b, now, f.usual, rim) {
			continue
		}
		if piece, score := handOf(b, root, arm, now, rim, hidden); score > best {
			h, best = piece, score
		}
	}
	if best > 0 {
		hidden = hidden.morphed(gocv.MorphClose, 5).morphed(gocv.MorphDilate, 3)
		h.cells = hidden.packed()
	}
	f.learn(now, v.shown, hidden, foreign)
	return h
}

// faintAtEdge returns the blobs that differ even faintly from the usual background, and cross the edge of the frame.
func (f *handFinder) faintAtEdge(now []colour, shown, rim mask) []blob {
	const noise = 10
	differs := newMask(shown.size)
	for k, c := range now {
		if c.distance(f.usual[k]) >= noise {
			differs.marks[k] = shown.marks[k]
		}
	}
	return core.Filter(differs.morphed(gocv.MorphOpen, 3).morphed(gocv.MorphDilate, 3).blobs(1, 1), func(b blob) bool {
		return slices.ContainsFunc(b.pixels, func(k int) bool { return rim.marks[k] == 1 })
	})
}

// hasOutline reports whether a blob has a sharp edge of its own. A reflection fades out instead, and a ghost in the
// background model has its edge in the background and not in the frame.
func hasOutline(b blob, now, usual []colour, rim mask) bool {
	const contrast, enough = 14, 0.28
	own, edges, sharp := newMask(rim.size), 0, 0
	for _, k := range b.pixels {
		own.marks[k] = 1
	}
	own = own.morphed(gocv.MorphClose, 5)
	for _, k := range b.pixels {
		for _, step := range [...]int{1, -1, rim.size.X, -rim.size.X} {
			if rim.marks[k] == 1 || own.marks[k+step] == 1 {
				continue
			}
			in, out := k-step, k+2*step
			// The second test leaves out the edges that the usual background has too.
			edges++
			if now[in].distance(now[out]) > contrast && now[in].plus(usual[out]).distance(now[out].plus(usual[in])) > contrast {
				sharp++
			}
		}
	}
	return float64(sharp) >= enough*float64(edges)
}

// learn updates the running background. Foreground cells are absorbed slowly, since they may be part of a hand. A
// "hand" that is not skin and never moves may be a doorway behind the panel, so in the end that is absorbed too.
func (f *handFinder) learn(now []colour, shown, hidden, foreign mask) {
	for k, c := range now {
		rate := [...]float32{0.5, 0.2}[foreign.marks[k]]
		if hidden.marks[k] == 1 || foreign.marks[k] == 1 && c.isSkin() {
			rate = 0.03
		}
		if shown.marks[k] == 1 && (hidden.marks[k] == 0 || !c.isSkin()) {
			for i := range c {
				f.recent[k][i] += rate * (c[i] - f.recent[k][i])
			}
		}
	}
}

// nearestEdge returns the tenth of a blob that is nearest to the left, right or lower edge, where a person's own arm comes from.
func nearestEdge(b blob, size image.Point) []int {
	gap := func(k int) int { return min(k%size.X, size.X-k%size.X, (size.Y-k/size.X)/2) }
	return slices.SortedFunc(slices.Values(b.pixels), func(a, b int) int { return gap(a) - gap(b) })[:len(b.pixels)/10]
}

// rimOf marks the cells near the edge of what is shown.
func rimOf(shown mask) mask {
	const band = 3
	rim, inner := shown.morphed(gocv.MorphErode, 2*band+1), image.Rectangle{Max: shown.size}.Inset(band)
	for k := range rim.marks {
		if rim.marks[k] ^= 1; !rim.point(k).In(inner) {
			rim.marks[k] = 1
		}
	}
	return rim
}

// hides reports whether an object stands in front of a cell. A shadow or a sheen changes the cell's level too, but
// keeps its hue and the pattern round it.
func hides(now, background []colour, k int, size image.Point) bool {
	const noise, otherHue = 11, 0.03
	a, b := now[k], background[k]
	if a.distance(b) < noise {
		return false
	}
	hue, ratio := a.hueDistance(b), (a.mean()+8)/(b.mean()+8)
	if hue < otherHue && ratio > 0.75 && ratio < 1.3 {
		return false
	}
	patterned, kept := keepsPattern(now, background, k, size)
	return !kept && (patterned || hue >= otherHue || ratio < 0.5 || ratio > 1.6)
}

func keepsPattern(now, background []colour, k int, size image.Point) (patterned, kept bool) {
	const reach, faint, alike = 2, 6, 0.8
	x, y := k%size.X, k/size.X
	var n, sumA, sumB, aa, bb, ab float32
	for row := max(y-reach, 0); row <= min(y+reach, size.Y-1); row++ {
		for i := row*size.X + max(x-reach, 0); i <= row*size.X+min(x+reach, size.X-1); i++ {
			a, b := now[i][1], background[i][1]
			n, sumA, sumB, aa, bb, ab = n+1, sumA+a, sumB+b, aa+a*a, bb+b*b, ab+a*b
		}
	}
	aa, bb, ab = aa-sumA*sumA/n, bb-sumB*sumB/n, ab-sumA*sumB/n
	patterned = bb > n*faint*faint
	return patterned, patterned && ab > 0 && ab*ab > alike*alike*aa*bb
}

// HandIn reports whether a hand is before the surface at any time between two.
func (s *Surface) HandIn(from, to time.Duration) bool {
	return slices.ContainsFunc(s.poses[s.clip.index(from):s.clip.index(to)+1], func(p pose) bool { return p.hand.area > 0 })
}
