package video

import (
	"image"
	"math"

	"tci/core"
	"tci/perception/internal/plane"
)

// patch is a part in one frame, with a ring of what is round it.
type patch struct {
	index     int
	sharpness float64
	picture   *image.RGBA
	inner     image.Rectangle
	// hidden marks what is out of the frame, or under a hand.
	hidden []bool
}

// patchOf returns nil if the part is out of view or covered.
func (s *Surface) patchOf(i int, v canvasFrame, box image.Rectangle) *patch {
	const mostHidden, leastRing = 0.12, 7
	// A key is brought down to about 40 pixels each way. A screen keeps up to 110, for its print.
	side := math.Sqrt(plane.Area(box))
	scale := min(1, max(40/side, min(0.55, 110/side)))
	outer := box.Inset(-min(max(min(box.Dx(), box.Dy())*2/5, leastRing), 24))
	to, size := plane.Onto(outer, scale)
	p := &patch{index: i, sharpness: s.poses[i].sharpness, inner: to.Bounds(box), hidden: make([]bool, size.X*size.Y)}
	canvas, hand, hidden := s.bounds(), s.poses[i].hand.cells, 0
	for y := range size.Y {
		for x := range size.X {
			at := outer.Min.Add(image.Pt(x*outer.Dx()/size.X, y*outer.Dy()/size.Y))
			if k := s.cellOf(at.X, at.Y); !at.In(canvas) || v.shown.marks[k] == 0 || hand.has(k) {
				p.hidden[y*size.X+x] = true
				if image.Pt(x, y).In(p.inner) {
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

// difference is how a part differs between two patches, beyond what the change of light on its ring explains.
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
	// skin is true if those pixels have the colour of skin, in whichever patch has more colour.
	skin bool
	// intrudes is true if what differs reaches in from outside the ring, as a finger does.
	intrudes bool
	// ring is the share of the ring that differs too.
	ring float32
}

// none reports whether the difference is negligible. A few pixels may be glints or the codec's.
func (d difference) none() bool {
	return d.pixels < 5 || d.pixels < 14 && d.share < 0.03 && d.levels < 40 || d.share < 0.004
}

// compare returns the least difference between two patches over a small shift, and over blurs of the sharper one.
func compare(a, b *patch) difference {
	best, pixels := differ(a, b, a.picture, b.picture)
	if best.none() {
		return best
	}
	chosen, moved := [2]*image.RGBA{a.picture, b.picture}, aligned(a, b)
	// Only the sharper of the two is worth blurring.
	sharper := 0
	if b.sharpness > a.sharpness {
		sharper = 1
	}
	sigmas := []float64{0, 0.7}
	if gap := min(a.sharpness, b.sharpness) / max(a.sharpness, b.sharpness); gap < 0.7 {
		sigmas = []float64{1.1, 2}
	} else if gap < 0.85 {
		sigmas = []float64{0, 1.1}
	}
	for _, sigma := range sigmas {
		pictures := [2]*image.RGBA{a.picture, moved}
		if sigma > 0 {
			pictures[sharper] = blur(pictures[sharper], sigma)
		} else if moved == b.picture {
			continue
		}
		if d, where := differ(a, b, pictures[0], pictures[1]); d.none() {
			return d
		} else if d.pixels < best.pixels {
			best, pixels, chosen = d, where, pictures
		}
	}
	best.intrudes = reachesOut(a, b, chosen[0], chosen[1], pixels, max(leastLevels, 0.6*best.levels))
	best.ring = ringChange(a, b, chosen[0], chosen[1])
	return best
}

// Smaller differences than this are noise.
const leastLevels = 20

// ringChange is the share of the ring's outer half that differs, which a lamp's glow hardly reaches.
func ringChange(a, b *patch, was, is *image.RGBA) float32 {
	_, gain, _ := lighting(a, b, was, is)
	width, area := was.Rect.Dx(), was.Rect.Inset(1)
	near := a.inner.Inset(-a.inner.Min.X / 2)
	var differing, all float32
	for y := area.Min.Y; y < area.Max.Y; y += 2 {
		for x := area.Min.X; x < area.Max.X; x += 2 {
			if i := y*width + x; !image.Pt(x, y).In(near) && !a.hidden[i] && !b.hidden[i] {
				all++
				if colourAt(was, i).times(gain).distance(colourAt(is, i)) > leastLevels && excess(was, is, i, gain, gain) > leastLevels {
					differing++
				}
			}
		}
	}
	return differing / max(all, 1)
}

// aligned shifts b's picture onto a's. A key that stands off its panel moves against it as the camera does.
func aligned(a, b *patch) *image.RGBA {
	const reach = 3
	size, area := a.picture.Rect.Size(), a.picture.Rect.Inset(reach+1)
	best, most := image.Point{}, 0.0
	for dy := -reach; dy <= reach; dy++ {
		for dx := -reach; dx <= reach; dx++ {
			// Only the strength of edges is matched, since lighting a lamp may reverse their direction.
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

// lighting returns the range of gains on the ring. A shadow or a reflection that crosses the part crosses the ring too.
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

func differ(a, b *patch, was, is *image.RGBA) (d difference, pixels []int) {
	low, middle, high := lighting(a, b, was, is)
	gain := colour{middle.mean(), middle.mean(), middle.mean()}
	width, area := was.Rect.Dx(), a.inner.Inset(-1).Intersect(was.Rect.Inset(1))
	var before, after colour
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for i := y*width + area.Min.X; i < y*width+area.Max.X; i++ {
			old, now := colourAt(was, i), colourAt(is, i)
			if a.hidden[i] || b.hidden[i] || old.distance(now) <= leastLevels {
				continue
			}
			levels := excess(was, is, i, low, high)
			if levels <= leastLevels {
				continue
			}
			old = old.times(gain)
			rise := now.top() - min(old.top(), 255)
			d.rise, d.tint, d.levels = d.rise+rise, d.tint+now.chroma()-old.chroma(), d.levels+levels
			d.agreement += float32(math.Copysign(1, float64(rise)))
			pixels, before, after = append(pixels, i), before.plus(old), after.plus(now)
		}
	}
	n := float32(max(len(pixels), 1))
	d.pixels, d.share = len(pixels), float32(len(pixels))/float32(max(plane.Area(area), 1))
	d.rise, d.tint, d.levels, d.agreement, d.brightest = d.rise/n, d.tint/n, d.levels/n, d.agreement/n, max(before.top(), after.top())/n
	if d.tint < 0 {
		after = before
	}
	d.skin = after.over(colour{n, n, n}).isSkin()
	return d, pixels
}

// reachesOut reports whether a difference of the given strength spreads from the part to the patch's edge. A lamp's
// glow fades on the way.
func reachesOut(a, b *patch, was, is *image.RGBA, from []int, strength float32) bool {
	const fewest = 5
	_, gain, _ := lighting(a, b, was, is)
	size, inside := was.Rect.Size(), was.Rect.Inset(2)
	seen, out := make([]bool, len(a.hidden)), 0
	for queue := from; len(queue) > 0 && out < fewest; queue = queue[1:] {
		for _, i := range [...]int{queue[0] - 1, queue[0] + 1, queue[0] - size.X, queue[0] + size.X} {
			p := image.Pt(i%size.X, i/size.X)
			if seen[i] || a.hidden[i] || b.hidden[i] || !p.In(was.Rect.Inset(1)) {
				continue
			}
			seen[i] = true
			if excess(was, is, i, gain, gain) <= strength {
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

// kind tells a lamp that lights or goes out from any other change. A gain or loss of colour suffices, since paint and
// steel cannot do that. A white change must be strong, since a glint on steel is white too.
func (d difference) kind() string {
	glows := d.brightest > 180 || d.brightest > 115 && d.levels > 32
	coloured := glows && core.Abs(d.tint) > 25 && d.rise*d.tint/core.Abs(d.tint) > -40
	bright := core.Abs(d.rise) > 45 && core.Abs(d.agreement) > 0.85 && d.brightest > 170 && (d.share > 0.04 || d.share > 0.01 && d.levels > 60)
	switch {
	// A warm lamp has the hue of skin, but is brighter than a finger that was missed.
	case d.brightest < 205 && (d.skin && d.pixels > 30 || d.ring > 0.25):
		return Changed
	case coloured && d.tint > 0, !coloured && bright && d.rise > 0:
		return Lit
	case coloured, bright:
		return Unlit
	}
	return Changed
}

func (d difference) strength() float32 { return float32(d.pixels) * d.levels }

func (d difference) white() bool { return core.Abs(d.tint) <= 25 }
