package video

import (
	"bytes"
	"image"
	"slices"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/pix"
	"tci/perception/internal/plane"
)

func within(size image.Point, side int) image.Point {
	size = pix.Scaled(size, min(1, float64(side)/float64(max(size.X, size.Y))))
	return image.Pt(max(size.X, 1), max(size.Y, 1))
}

func zoom(from, to image.Point) plane.Homography {
	return plane.Zoom(float64(to.X)/float64(from.X), float64(to.Y)/float64(from.Y))
}

// shrink halves a picture for as long as it can, since OpenCV averages by any other factor ten times as slowly.
func shrink(picture *image.RGBA, size image.Point) *image.RGBA {
	if picture.Rect.Size() == size {
		return picture
	}
	var s pix.Scope
	defer s.Close()
	m := s.View(picture)
	for pix.Bounds(m).Max != size {
		next, to := s.New(), size
		if m.Cols() > 2*size.X && m.Rows() > 2*size.Y {
			to = pix.Bounds(m).Max.Div(2)
		}
		gocv.Resize(*m, next, to, 0, 0, gocv.InterpolationLinear)
		m = next
	}
	return pix.Image(m)
}

func warp(picture *image.RGBA, h plane.Homography, size image.Point) *image.RGBA {
	var s pix.Scope
	defer s.Close()
	return pix.Image(plane.SamplePicture(&s, picture, h, size))
}

func blur(picture *image.RGBA, sigma float64) *image.RGBA {
	var s pix.Scope
	defer s.Close()
	out := s.New()
	gocv.GaussianBlur(*s.View(picture), out, image.Point{}, sigma, sigma, gocv.BorderReplicate)
	return pix.Image(out)
}

func meanLevel(picture *image.RGBA) float64 {
	var s pix.Scope
	defer s.Close()
	mean := s.View(picture).Mean()
	return (mean.Val1 + mean.Val2 + mean.Val3) / 3
}

// colour is red, green and blue, in levels.
type colour [3]float32

func colourAt(picture *image.RGBA, i int) colour {
	p := picture.Pix[4*i : 4*i+3]
	return colour{float32(p[0]), float32(p[1]), float32(p[2])}
}

func (c colour) times(gain colour) colour {
	return colour{c[0] * gain[0], c[1] * gain[1], c[2] * gain[2]}
}

func (c colour) over(gain colour) colour {
	return colour{c[0] / gain[0], c[1] / gain[1], c[2] / gain[2]}
}
func (c colour) plus(o colour) colour { return colour{c[0] + o[0], c[1] + o[1], c[2] + o[2]} }
func (c colour) mean() float32        { return (c[0] + c[1] + c[2]) / 3 }
func (c colour) top() float32         { return max(c[0], c[1], c[2]) }
func (c colour) chroma() float32      { return c.top() - min(c[0], c[1], c[2]) }

func (c colour) distance(o colour) float32 {
	return max(core.Abs(c[0]-o[0]), core.Abs(c[1]-o[1]), core.Abs(c[2]-o[2]))
}

// quantile sorts the values in place, so that a loop over pixels allocates nothing. There must be at least one.
func quantile(values []float32, share float64) float32 {
	slices.Sort(values)
	return values[int(share*float64(len(values)-1)+0.5)]
}

// mask has a 1 for each marked pixel.
type mask struct {
	size  image.Point
	marks []byte
}

func newMask(size image.Point) mask { return mask{size, make([]byte, size.X*size.Y)} }

func (m mask) count() int { return bytes.Count(m.marks, []byte{1}) }

func (m mask) point(i int) image.Point { return image.Pt(i%m.size.X, i/m.size.X) }

func (m mask) morphed(how gocv.MorphType, side int) mask {
	var s pix.Scope
	defer s.Close()
	out := s.New()
	gocv.MorphologyEx(*s.Bytes(m.marks, m.size.X, m.size), out, how, *s.Square(side))
	return mask{m.size, out.ToBytes()}
}

// blob is marks that lie together.
type blob struct {
	box    image.Rectangle
	pixels []int
}

// blobs joins marks across a gap, and leaves out those of fewer than the least. The largest comes first.
func (m mask) blobs(gap, least int) []blob {
	if !slices.Contains(m.marks, 1) {
		return nil
	}
	var s pix.Scope
	defer s.Close()
	labelled := s.New()
	all := make([]blob, gocv.ConnectedComponents(*s.Bytes(m.morphed(gocv.MorphDilate, gap).marks, m.size.X, m.size), labelled))
	labels := pix.Data[int32](labelled)
	for i, mark := range m.marks {
		if mark != 0 {
			b, p := &all[labels[i]], m.point(i)
			b.box, b.pixels = b.box.Union(image.Rect(p.X, p.Y, p.X+1, p.Y+1)), append(b.pixels, i)
		}
	}
	all = core.Filter(all, func(b blob) bool { return len(b.pixels) >= max(least, 1) })
	slices.SortStableFunc(all, func(a, b blob) int { return len(b.pixels) - len(a.pixels) })
	return all
}

// bitmap is a mask that is kept for every frame, so it takes a bit a pixel. Nil has no marks.
type bitmap []byte

func (m mask) packed() bitmap {
	bits := make(bitmap, (len(m.marks)+7)/8)
	for i, mark := range m.marks {
		bits[i/8] |= mark << (i % 8)
	}
	return bits
}

func (b bitmap) has(i int) bool { return b != nil && b[i/8]>>(i%8)&1 == 1 }

// beyond is by how many levels a pixel lies outside the range of the other picture's 3 x 3 neighbourhood, under any
// gain from low to high. It is 0 for blur and for a slight misalignment. The pixel must not be on the edge.
func beyond(of, other *image.RGBA, i int, low, high colour) (most float32) {
	for c := range 3 {
		k, row := 4*i+c, other.Stride
		least, greatest := other.Pix[k], other.Pix[k]
		for _, step := range [...]int{-row - 4, -row, -row + 4, -4, 4, row - 4, row, row + 4} {
			least, greatest = min(least, other.Pix[k+step]), max(greatest, other.Pix[k+step])
		}
		level := float32(of.Pix[k])
		most = max(most, min(low[c]*float32(least), 250)-level)
		// What is burnt out may be any amount brighter than it seems.
		if greatest < 250 {
			most = max(most, level-high[c]*float32(greatest))
		}
	}
	return most
}

var unity = colour{1, 1, 1}

// excess is the larger of beyond in both directions. The gains take a to b.
func excess(a, b *image.RGBA, i int, low, high colour) float32 {
	return max(beyond(b, a, i, low, high), beyond(a, b, i, unity.over(high), unity.over(low))*min(low[1], 1))
}
