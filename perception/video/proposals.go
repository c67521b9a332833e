package video

import (
	"image"
	"slices"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/pix"
)

// proposal is an area of the canvas whose appearance changed. It needs no detector, so it finds the lamps and displays
// that the detector misses. It becomes a Part, whose states then decide whether it is kept.
type proposal struct {
	box image.Rectangle
	// weight is the most levels that changed in one frame, summed over its pixels.
	weight float32
}

// changeFinder keeps a running background of each pixel. Slow drift is absorbed, and a larger difference counts once it
// has lasted.
type changeFinder struct {
	*Surface
	settled *image.RGBA
	// runs is 1 plus the number of frames for which each pixel has differed. It is 0 for a pixel that was never seen.
	runs      []byte
	proposals []proposal
}

func newChangeFinder(s *Surface) *changeFinder {
	return &changeFinder{Surface: s, settled: image.NewRGBA(s.bounds()), runs: make([]byte, s.Canvas.X*s.Canvas.Y)}
}

func (f *changeFinder) see(index int, v canvasFrame) {
	const least, lasts, gap, fewest = 22, 2, 13, 8
	p := f.poses[index]
	if p.sharpness < leastSharpness {
		return
	}
	inverse := unity.over(p.gain)
	now := pix.Amplify(v.picture, [3]float64{float64(min(inverse[0], 15)), float64(min(inverse[1], 15)), float64(min(inverse[2], 15))}, 0,
		make([]byte, len(v.picture.Pix)))
	shade, shown := f.shading(now), v.shown.morphed(gocv.MorphErode, 3)
	changed, by := newMask(f.Canvas), make([]byte, len(f.runs))
	for y := 1; y < f.Canvas.Y-1; y++ {
		for x := 1; x < f.Canvas.X-1; x++ {
			k, i := f.cellOf(x, y), y*f.Canvas.X+x
			if shown.marks[k] == 0 || p.hand.cells.has(k) {
				continue
			}
			is, was := now.Pix[4*i:4*i+3], f.settled.Pix[4*i:4*i+3]
			if f.runs[i] == 0 {
				f.runs[i] = 1
				copy(was, is)
			}
			var levels float32
			if max(core.Abs(int(is[0])-int(was[0])), core.Abs(int(is[1])-int(was[1])), core.Abs(int(is[2])-int(was[2]))) > least {
				low, high := min(shade[k], 1), max(shade[k], 1)
				levels = excess(f.settled, now, i, colour{low, low, low}, colour{high, high, high})
			}
			if levels <= least {
				f.runs[i] = 1
				was[0], was[1], was[2] = mix(was[0], is[0]), mix(was[1], is[1]), mix(was[2], is[2])
			} else if f.runs[i]++; f.runs[i] > lasts {
				changed.marks[i], by[i] = 1, byte(min(levels, 255))
			}
		}
	}
	for i, mark := range changed.marks {
		if mark == 1 {
			f.runs[i] = 1
			copy(f.settled.Pix[4*i:4*i+3], now.Pix[4*i:])
		}
	}
	for _, b := range changed.blobs(gap, fewest) {
		found := proposal{box: b.box}
		for _, i := range b.pixels {
			found.weight += float32(by[i])
		}
		f.add(found)
	}
}

func mix(old, fresh byte) byte { return byte((2*int(old) + int(fresh) + 1) / 3) }

// shading is each cell's change of light, as the median over a neighbourhood that is larger than a key.
func (f *changeFinder) shading(now *image.RGBA) []float32 {
	const unit, span = 64, 21
	grid := f.grid()
	is, was, ratios := shrink(now, grid), shrink(f.settled, grid), make([]byte, grid.X*grid.Y)
	for k := range ratios {
		ratios[k] = byte(min(unit*(colourAt(is, k).mean()+4)/(colourAt(was, k).mean()+4), 255))
		if was.Pix[4*k+1] == 0 {
			ratios[k] = unit
		}
	}
	var s pix.Scope
	defer s.Close()
	median, shade := s.New(), make([]float32, len(ratios))
	gocv.MedianBlur(*s.Bytes(ratios, grid.X, grid), median, span)
	for k, ratio := range pix.Data[byte](median) {
		shade[k] = float32(max(ratio, 8)) / unit
	}
	return shade
}

// add merges a proposal with an overlapping one of similar weight, or else adds it. A hand uncovers a lamp piece by piece.
func (f *changeFinder) add(found proposal) {
	const most, near = 200, 3
	for i, old := range f.proposals {
		union := old.box.Union(found.box)
		sizes := core.BoxOf(old.box).Area() + core.BoxOf(found.box).Area()
		alike := max(old.weight, found.weight) < 12*min(old.weight, found.weight)
		if old.box.Inset(-near).Overlaps(found.box) && core.BoxOf(union).Area() < 2*sizes && alike {
			f.proposals[i] = proposal{union, max(old.weight, found.weight)}
			return
		}
	}
	if f.proposals = append(f.proposals, found); len(f.proposals) > 2*most {
		f.proposals = heaviest(f.proposals, most)
	}
}

func heaviest(proposals []proposal, n int) []proposal {
	proposals = slices.SortedStableFunc(slices.Values(proposals), func(a, b proposal) int { return int(b.weight - a.weight) })
	return proposals[:min(n, len(proposals))]
}
