package video

import (
	"image"
	"math"

	"tci/perception/internal/plane"
)

// patch is a part in one frame, with a ring of what is round it.
type patch struct {
	index   int
	picture *image.RGBA
	inner   image.Rectangle
	// hidden marks what is out of the frame, or under a hand.
	hidden []bool
}

// patchOf returns nil if the part is out of view or covered.
func (s *Surface) patchOf(i int, v view, box image.Rectangle) *patch {
	const mostHidden, leastRing = 0.12, 7
	// A key is brought down to about 40 pixels. A screen keeps more, for its print.
	scale := min(1, max(40/math.Sqrt(plane.Area(box)), 0.55))
	outer := box.Inset(-min(max(min(box.Dx(), box.Dy())*2/5, leastRing), 24))
	to, size := plane.Onto(outer, scale)
	p := &patch{index: i, inner: to.Bounds(box), hidden: make([]bool, size.X*size.Y)}
	canvas, hand, hidden := image.Rectangle{Max: s.Canvas}, s.poses[i].hand.cells, 0
	for y := range size.Y {
		for x := range size.X {
			at := outer.Min.Add(image.Pt(x*outer.Dx()/size.X, y*outer.Dy()/size.Y))
			if k := s.cellOf(at.X, at.Y); !at.In(canvas) || v.shown.marks[k] == 0 || hand.has(k) {
				if p.hidden[y*size.X+x] = true; image.Pt(x, y).In(p.inner) {
					hidden++
				}
			}
		}
	}
	if float64(hidden) > mostHidden*plane.Area(p.inner) {
		return nil
	}
	p.picture = warp(v.picture, to, size)
	return p
}

// difference is how a part differs between two patches, beyond all that the light on its ring explains.
type difference struct {
	// pixels counts those that differ, and share is their part of all.
	pixels int
	share  float32
	// Over those pixels: rise is the mean gain in the brightest channel, tint that in chroma, and levels the mean excess.
	rise, tint, levels float32
	// agreement is 1 if all of them got brighter, and -1 if all got darker.
	agreement float32
	// brightest is their mean level in whichever patch has them brighter.
	brightest float32
	// intrudes is true if what differs reaches in from outside the ring, as a finger does.
	intrudes bool
}

// none allows a few pixels for glints and the codec.
func (d difference) none() bool { return d.pixels < 5 || d.pixels < 14 && d.share < 0.03 || d.share < 0.004 }

// compare takes the least difference that a small shift, and blur in either patch, can give.
func compare(a, b *patch) difference {
	best := differ(a, b, a.picture, b.picture)
	if best.none() {
		return best
	}
	moved := aligned(a, b)
	for _, sigmas := range [][2]float64{{0, 0}, {1.1, 0}, {0, 1.1}, {2, 0}, {0, 2}} {
		pictures := [2]*image.RGBA{a.picture, moved}
		for n, sigma := range sigmas {
			if sigma > 0 {
				pictures[n] = blur(pictures[n], sigma)
			}
		}
		if d := differ(a, b, pictures[0], pictures[1]); d.none() {
			return d
		} else if d.pixels < best.pixels {
			best = d
		}
	}
	return best
}

// aligned shifts b's picture onto a's. A key that stands off its panel moves against it as the camera does.
func aligned(a, b *patch) *image.RGBA {
	const reach = 3
	size, area := a.picture.Rect.Size(), a.picture.Rect.Inset(reach+1)
	best, most := image.Point{}, 0.0
	for dy := -reach; dy <= reach; dy++ {
		for dx := -reach; dx <= reach; dx++ {
			// Edges are matched whichever way they run, since a lamp that lights may turn them round.
			var score float64
			for y := area.Min.Y; y < area.Max.Y; y += 2 {
				for i := y*size.X + area.Min.X + y/2%2; i < y*size.X+area.Max.X; i += 2 {
					score += float64(min(gradient(a.picture, i), gradient(b.picture, i+dy*size.X+dx)))
				}
			}
			if score *= 1 - 0.01*math.Hypot(float64(dx), float64(dy)); score > most {
				best, most = image.Pt(dx, dy), score
			}
		}
	}
	if best == (image.Point{}) {
		return b.picture
	}
	return warp(b.picture, plane.Shift(-float64(best.X), -float64(best.Y)), size)
}

// lighting is the range of gains on the ring. A shadow or a reflection that crosses the part crosses the ring too.
func lighting(a, b *patch, was, is *image.RGBA) (low, middle, high colour) {
	const noise, slack = 6, 1.07
	size := was.Rect.Size()
	var ratios [3][]float32
	for i := 0; i < len(a.hidden); i += 1 + len(a.hidden)/400*2 {
		if !a.hidden[i] && !b.hidden[i] && !image.Pt(i%size.X, i/size.X).In(a.inner.Inset(-2)) {
			for c := range ratios {
				ratios[c] = append(ratios[c], (float32(is.Pix[4*i+c])+noise)/(float32(was.Pix[4*i+c])+noise))
			}
		}
	}
	if len(ratios[0]) == 0 {
		return unity, unity, unity
	}
	for c, values := range ratios {
		// What gives its own light stays as it is when the room's changes, so the range always holds 1.
		low[c], middle[c], high[c] = min(quantile(values, 0.15), 1)/slack, quantile(values, 0.5), max(quantile(values, 0.8), 1)*slack
	}
	// A lamp's own glow brightens its ring in its own colour, which must not explain the lamp away.
	darkest, brightest := max(low[0], low[1], low[2]), min(high[0], high[1], high[2])
	for c := range ratios {
		low[c], high[c] = max(low[c], darkest/1.15), min(high[c], brightest*1.15)
	}
	return low, middle, high
}

func differ(a, b *patch, was, is *image.RGBA) (d difference) {
	const least = 20
	low, middle, high := lighting(a, b, was, is)
	gain := colour{middle.mean(), middle.mean(), middle.mean()}
	width, area := was.Rect.Dx(), a.inner.Inset(-1).Intersect(was.Rect.Inset(1))
	var pixels []int
	var before, after float32
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for i := y*width + area.Min.X; i < y*width+area.Max.X; i++ {
			old, now := colourAt(was, i), colourAt(is, i)
			if a.hidden[i] || b.hidden[i] || old.distance(now) <= least {
				continue
			}
			levels := excess(was, is, i, low, high)
			if levels <= least {
				continue
			}
			old = old.times(gain)
			rise := now.top() - min(old.top(), 255)
			d.rise, d.tint, d.levels = d.rise+rise, d.tint+now.chroma()-old.chroma(), d.levels+levels
			d.agreement += float32(math.Copysign(1, float64(rise)))
			pixels, before, after = append(pixels, i), before+old.top(), after+now.top()
		}
	}
	n := float32(max(len(pixels), 1))
	d.pixels, d.share = len(pixels), float32(len(pixels))/float32(max(plane.Area(area), 1))
	d.rise, d.tint, d.levels, d.agreement, d.brightest = d.rise/n, d.tint/n, d.levels/n, d.agreement/n, max(before, after)/n
	d.intrudes = !d.none() && reachesOut(a, b, was, is, pixels, middle, max(least, 0.6*d.levels))
	return d
}

// reachesOut follows a difference of some strength from the part to the patch's edge. A lamp's glow fades on the way.
func reachesOut(a, b *patch, was, is *image.RGBA, from []int, gain colour, strength float32) bool {
	const fewest = 5
	size, inside := was.Rect.Size(), was.Rect.Inset(2)
	seen, out := make([]bool, len(a.hidden)), 0
	for queue := from; len(queue) > 0 && out < fewest; queue = queue[1:] {
		for _, i := range [...]int{queue[0] - 1, queue[0] + 1, queue[0] - size.X, queue[0] + size.X} {
			p := image.Pt(i%size.X, i/size.X)
			if seen[i] || a.hidden[i] || b.hidden[i] || !p.In(was.Rect.Inset(1)) {
				continue
			}
			if seen[i] = true; excess(was, is, i, gain, gain) <= strength {
				continue
			}
			if p.In(inside) {
				queue = append(queue, i)
			} else {
				out++
			}
		}
	}
	return out >= fewest
}

// What became of a part.
const (
	Lit     = "lit"
	Unlit   = "unlit"
	Changed = "changed"
)

// kind tells a lamp that lights or goes out from any other change. Paint and steel cannot gain colour, so that is enough.
// White light must be strong, since a glint on steel is white too.
func (d difference) kind() string {
	coloured := abs(d.tint) > 25 && d.rise*d.tint/abs(d.tint) > -25
	bright := abs(d.rise) > 45 && abs(d.agreement) > 0.85 && d.brightest > 170 && d.share > 0.04
	switch {
	case coloured && d.tint > 0, !coloured && bright && d.rise > 0:
		return Lit
	case coloured, bright:
		return Unlit
	}
	return Changed
}

func (d difference) white() bool { return abs(d.tint) <= 25 }
