package video

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"

	"tci/core"
	"tci/perception/internal/plane"
)

// Hands, light and sharpness are measured on cells of this many pixels each way.
const cell = 4

func (s *Surface) bounds() image.Rectangle { return image.Rectangle{Max: s.Canvas} }

func (s *Surface) grid() image.Point { return s.Canvas.Div(cell) }

// cellOf is the cell that a pixel of the canvas lies in.
func (s *Surface) cellOf(x, y int) int {
	grid := s.grid()
	return min(max(y/cell, 0), grid.Y-1)*grid.X + min(max(x/cell, 0), grid.X-1)
}

// canvasFrame is a sample, warped onto the surface's canvas.
type canvasFrame struct {
	picture *image.RGBA
	cells   []colour
	// shown marks the cells that lie in the frame.
	shown mask
}

func (s *Surface) onCanvas(i int) (canvasFrame, error) {
	picture, err := s.rectified(i)
	if err != nil {
		return canvasFrame{}, err
	}
	return s.canvasFrameOf(picture, s.poses[i].to), nil
}

func (s *Surface) canvasFrameOf(picture *image.RGBA, to plane.Homography) canvasFrame {
	grid := s.grid()
	v := canvasFrame{picture: picture, cells: make([]colour, grid.X*grid.Y), shown: newMask(grid)}
	small, inner := shrink(picture, grid), s.bounds().Inset(1)
	toFrame := zoom(grid, s.Canvas).Then(to)
	for k := range v.cells {
		v.cells[k] = colourAt(small, k)
		if p := v.shown.point(k); toFrame.Of(plane.Point{X: float64(p.X), Y: float64(p.Y)}).In(inner) {
			v.shown.marks[k] = 1
		}
	}
	return v
}

// gainOver is the commonest ratio of a frame's levels to those of the given cells, which exposure and the room's light
// set. It is the mode, since the median would be the hand's once the hand fills half of the frame.
func (v canvasFrame) gainOver(cells []colour) colour {
	const sparse, noise, alike = 11, 4, 1.2
	ratios, lift := []colour{unity}, colour{noise, noise, noise}
	for k := 0; k < len(cells); k += sparse {
		if v.shown.marks[k] == 1 {
			ratios = append(ratios, v.cells[k].plus(lift).over(cells[k].plus(lift)))
		}
	}
	slices.SortFunc(ratios, func(a, b colour) int { return cmp.Compare(a[1], b[1]) })
	quarter, densest := len(ratios)/4, 0
	// A plain arm before a plain wall has one ratio too, so a small change is preferred.
	cost := func(n int) float32 {
		middle := ratios[n+quarter/2][1]
		return ratios[n+quarter][1]/ratios[n][1] + min(max(middle, 1/middle), 2)/2
	}
	for n := range ratios[quarter:] {
		if cost(n) < cost(densest) {
			densest = n
		}
	}
	mode := ratios[densest+quarter/2][1]
	return medianColour(core.Filter(ratios, func(c colour) bool { return c[1] < mode*alike && c[1] > mode/alike }))
}

// background is each cell's median colour over the clip. A hand may hover over a cell for most of the clip, so the
// frames in which a cell has the colour of skin are left out, if other frames show it in the panel's hue.
func (s *Surface) background(ctx context.Context) ([]colour, error) {
	const frames, nearer = 15, 0.03
	reference, err := s.onCanvas(s.clip.index(s.At))
	if err != nil {
		return nil, err
	}
	found := s.found()
	var indexes []int
	for n := range frames {
		indexes = append(indexes, found[n*(len(found)-1)/(frames-1)])
	}
	seen := make([][]colour, len(reference.cells))
	err = pipeline(ctx, slices.Compact(indexes), s.onCanvas, func(_ int, v canvasFrame) {
		gain := v.gainOver(reference.cells)
		for k, c := range v.cells {
			if v.shown.marks[k] == 1 {
				seen[k] = append(seen[k], c.over(gain))
			}
		}
	})
	usual, panel := reference.cells, []colour{}
	for k, colours := range seen {
		if len(colours) > 0 {
			usual[k] = medianColour(colours)
		}
		if reference.shown.point(k).Mul(cell).In(s.panel) {
			panel = append(panel, usual[k])
		}
	}
	hue := medianColour(append(panel, usual[0]))
	for k, colours := range seen {
		if !usual[k].isSkin() {
			continue
		}
		bare := core.Filter(colours, func(c colour) bool { return !c.isSkin() && c.hueDistance(hue) < usual[k].hueDistance(hue)-nearer })
		if len(bare) >= 2 {
			usual[k] = medianColour(bare)
		}
	}
	return usual, err
}

func medianColour(colours []colour) (median colour) {
	levels := make([]float32, len(colours))
	for c := range median {
		for n, each := range colours {
			levels[n] = each[c]
		}
		median[c] = quantile(levels, 0.5)
	}
	return median
}

// dark keeps noise from giving a hue to what is nearly black.
const dark = 45

func (c colour) warmth() float32 { return (c[0] - c[2]) / (c[0] + c[1] + c[2] + dark) }

func (c colour) hueDistance(o colour) float32 {
	a, b := c[0]+c[1]+c[2]+dark, o[0]+o[1]+o[2]+dark
	return max(core.Abs((c[0]-c[1])/a-(o[0]-o[1])/b), core.Abs((c[2]-c[1])/a-(o[2]-o[1])/b))
}

// isSkin goes by hue, which all skin shares, and not by tone. Pale wood passes too, so it only ever breaks a tie.
func (c colour) isSkin() bool {
	return c[0] > c[1]*1.06 && c[1] > c[2]*0.88 && c[1] > 0.42*c[0] && c[2] > 0.42*c[1] && c.warmth() > 0.035
}

// edge is a pixel of the reference with a strong gradient.
type edge struct {
	pixel    int
	strength float32
}

func gradient(picture *image.RGBA, i int) float32 {
	k, row := 4*i+1, picture.Stride
	return float32(core.Abs(int(picture.Pix[k+4])-int(picture.Pix[k-4])) + core.Abs(int(picture.Pix[k+row])-int(picture.Pix[k-row])))
}

func (s *Surface) strongestEdges(reference *image.RGBA) (edges []edge) {
	const most = 1500
	area := s.panel.Intersect(reference.Rect.Inset(2))
	for y := area.Min.Y; y < area.Max.Y; y += 2 {
		for x := area.Min.X; x < area.Max.X; x += 2 {
			if strength := gradient(reference, y*s.Canvas.X+x); strength > 6 {
				edges = append(edges, edge{y*s.Canvas.X + x, strength})
			}
		}
	}
	slices.SortStableFunc(edges, func(a, b edge) int { return int(b.strength - a.strength) })
	return edges[:min(len(edges), most)]
}

// sharpnessOf is the strength in a frame of the reference's strongest edges, relative to the reference. Hidden edges
// are left out.
func (s *Surface) sharpnessOf(v canvasFrame, p pose, edges []edge) float64 {
	var now, then float32
	for _, e := range edges {
		if k := s.cellOf(e.pixel%s.Canvas.X, e.pixel/s.Canvas.X); v.shown.marks[k] == 1 && !p.hand.cells.has(k) {
			now, then = now+gradient(v.picture, e.pixel), then+e.strength
		}
	}
	if then == 0 {
		return 0.5
	}
	return math.Min(float64(now/then/p.gain.mean()), 2)
}

// A frame whose edges are weaker than this is too blurred, or too far off, to say anything.
const leastSharpness = 0.3

// scan measures each sample's light, sharpness and hand, and finds the places that change.
func (s *Surface) scan(ctx context.Context) error {
	usual, err := s.background(ctx)
	if err != nil {
		return err
	}
	reference, err := s.onCanvas(s.clip.index(s.At))
	if err != nil {
		return err
	}
	edges := s.strongestEdges(reference.picture)
	hands, changes := handFinder{usual: usual, recent: slices.Clone(usual)}, newChangeFinder(s)
	err = pipeline(ctx, s.found(), func(i int) (canvasFrame, error) {
		v, err := s.onCanvas(i)
		if err == nil {
			p := &s.poses[i]
			p.gain = v.gainOver(usual)
			p.hand = hands.find(v, p.gain)
			p.sharpness = s.sharpnessOf(v, *p, edges)
		}
		return v, err
	}, changes.see)
	s.proposals = changes.proposals
	s.findTouches()
	return err
}
