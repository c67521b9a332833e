package perception

import (
	"image"
	"math"
	"slices"

	"gocv.io/x/gocv"

	"tci/internal/pix"
	"tci/perception/internal/plane"
)

// intrusion is how a frame differs from a clear view, at that view's small size.
type intrusion struct {
	size image.Point
	// inner is the view less the band along its edge.
	inner image.Rectangle
	// differs is 255 where something is, and labels numbers the things.
	differs []byte
	labels  []int32
	// anchored is true if the rest of the view is seen to be where it should be.
	anchored bool
}

// intrusionInto takes the camera's motion from the clear view to the frame.
func intrusionInto(clear, now *sight, step plane.Homography) intrusion {
	const levels, thin, gap, band = 18, 5, 9, 14
	var s pix.Scope
	defer s.Close()
	small, toSmall := clear.view.Small()
	size, back := pix.Bounds(small).Max, step.Inverse().Then(toSmall)
	was, is := pix.Data[byte](clear.colours(&s, toSmall, size)), pix.Data[byte](now.colours(&s, back, size))
	var gains []float64
	for i := 1; i < len(was); i += 3 * 37 {
		gains = append(gains, (float64(is[i])+4)/(float64(was[i])+4))
	}
	slices.Sort(gains)
	gain, shared := gains[len(gains)/2], back.Bounds(now.bounds()).Intersect(pix.Bounds(small))
	mask, least := make([]byte, len(was)/3), levels*min(max(gain, 0.5), 1)
	for y := shared.Min.Y; y < shared.Max.Y; y++ {
		for k := 3 * (y*size.X + shared.Min.X); k < 3*(y*size.X+shared.Max.X); k++ {
			if math.Abs(float64(is[k])-min(gain*float64(was[k]), 255)) > least {
				mask[k/3] = 255
			}
		}
	}
	square := func(side int) gocv.Mat {
		return *s.Own(gocv.GetStructuringElement(gocv.MorphRect, image.Pt(side, side)))
	}
	// Depth and blur leave thin lines along edges. A stripe of its own colour can cut a hand in two.
	opened, joined, labelled := s.New(), s.New(), s.New()
	gocv.MorphologyEx(*s.Bytes(mask, size.X, size), opened, gocv.MorphOpen, square(thin))
	gocv.Dilate(*opened, joined, square(gap))
	gocv.ConnectedComponents(*joined, labelled)
	seen := intrusion{size: size, inner: shared.Inset(band), differs: opened.ToBytes(), labels: slices.Clone(pix.Data[int32](labelled))}
	seen.anchored = seen.edgesMatch(was, is)
	return seen
}

// edgesMatch is false for a bare wall, which looks the same from anywhere.
func (n intrusion) edgesMatch(was, is []byte) bool {
	const contrast, fewest = 6, 40
	var edges, free int
	var aa, bb, ab float64
	for y := n.inner.Min.Y; y < n.inner.Max.Y; y++ {
		for i := y*n.size.X + n.inner.Min.X; i < y*n.size.X+n.inner.Max.X; i++ {
			for _, step := range [2]int{3, 3 * n.size.X} {
				a := float64(was[3*i+1+step]) - float64(was[3*i+1-step])
				if math.Abs(a) <= contrast {
					continue
				}
				if edges++; n.labels[i] == 0 {
					b := float64(is[3*i+1+step]) - float64(is[3*i+1-step])
					free, aa, bb, ab = free+1, aa+a*a, bb+b*b, ab+a*b
				}
			}
		}
	}
	return free >= max(fewest, edges/10) && ab > 0.7*math.Sqrt(aa*bb)
}

// largest returns, of the largest thing that crosses the edge, where it does and its size.
func (n intrusion) largest() (root image.Rectangle, size int) {
	sizes, roots := map[int32]int{}, map[int32]image.Rectangle{}
	for i, differs := range n.differs {
		if differs == 0 {
			continue
		}
		sizes[n.labels[i]]++
		if x, y := i%n.size.X, i/n.size.X; !image.Pt(x, y).In(n.inner) {
			roots[n.labels[i]] = roots[n.labels[i]].Union(image.Rect(x, y, x+1, y+1))
		}
	}
	for label, own := range roots {
		if sizes[label] > size {
			root, size = own, sizes[label]
		}
	}
	return root, size
}

// rootNear follows a root along the edge, and returns an empty one once it is gone.
func (n intrusion) rootNear(last image.Rectangle) (root image.Rectangle) {
	const reach, fewest = 14, 30
	area, count := last.Inset(-reach).Intersect(image.Rectangle{Max: n.size}), 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if n.differs[y*n.size.X+x] != 0 && !image.Pt(x, y).In(n.inner) {
				root, count = root.Union(image.Rect(x, y, x+1, y+1)), count+1
			}
		}
	}
	if count < fewest {
		return image.Rectangle{}
	}
	return root
}
