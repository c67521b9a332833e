package perception

import (
	"image"
	"slices"
	"time"

	"gocv.io/x/gocv"

	"tci/internal/pix"
	"tci/perception/internal/plane"
)

// Reach is a hand or a gripper coming into view and leaving again.
type Reach struct {
	Start, End time.Duration
	// Cut is true if the video ends before it leaves.
	Cut bool
}

// reachFinder looks for something that comes in from the picture's edge, in
// front of a view that is otherwise still, and goes again. It knows nothing of skin.
type reachFinder struct {
	// clear is a recent view with nothing in front of it.
	clear   *sight
	clearAt time.Duration

	// entry is the pixels of clear at which the present reach came in, or nil.
	entry   []int
	current Reach
	size    int
	// grew is true once it has changed its shape, as a lamp that comes on does not.
	grew    bool
	reaches []Reach
}

// see reports whether there is a hand in the frame.
func (f *reachFinder) see(now *sight, at time.Duration) (bool, error) {
	const refresh, longest, steady, wandered = 500 * time.Millisecond, 15 * time.Second, 0.04, 0.3
	if f.clear == nil {
		return false, f.rebase(now, at)
	}
	motion := plane.Between(f.clear.view, now.view, at-f.clearAt)
	moved := displacement(motion, now.view.Size)
	if f.entry == nil && (moved > steady || !motion.Seen && !motion.Calm) {
		return false, f.rebase(now, at)
	}
	differs, intruder := f.intrusion(now, motion.Step)
	switch {
	case f.entry == nil && len(intruder) > len(differs)/80:
		f.entry, f.current, f.size, f.grew = intruder, Reach{Start: at}, len(intruder), false
		return true, nil
	case f.entry == nil:
		if len(intruder) == 0 && at-f.clearAt >= refresh || at-f.clearAt > 4*refresh {
			return false, f.rebase(now, at)
		}
		return false, nil
	}
	still := 0
	for _, i := range f.entry {
		still += int(differs[i] / 255)
	}
	changing := max(len(intruder), f.size) > min(len(intruder), f.size)*11/10 && len(intruder) > len(differs)/80
	left, abandoned := 10*still < 3*len(f.entry) && !changing, moved > wandered || at-f.current.Start > longest
	if f.size, f.grew = len(intruder), f.grew || changing && moved <= steady; !left && !abandoned {
		return true, nil
	}
	if f.current.End = at; f.grew || !abandoned && moved <= steady {
		f.reaches = append(f.reaches, f.current)
	}
	f.entry = nil
	return false, f.rebase(now, at)
}

func (f *reachFinder) rebase(now *sight, at time.Duration) (err error) {
	f.clear.close()
	f.clear, err = newSight(now.shot)
	f.clearAt = at
	return err
}

// displacement is how far a motion takes the frame's corners, as a share of its width.
func displacement(motion plane.Motion, size image.Point) (most float64) {
	for _, corner := range []plane.Point{{}, {X: float64(size.X)}, {Y: float64(size.Y)}, {X: float64(size.X), Y: float64(size.Y)}} {
		most = max(most, motion.Step.Of(corner).To(corner)/float64(size.X))
	}
	return most
}

// intrusion marks what differs from the clear view, and returns the largest part of it that touches the edge.
func (f *reachFinder) intrusion(now *sight, step plane.Homography) (differs []byte, intruder []int) {
	const levels, thin, edge = 28, 5, 8
	var s pix.Scope
	defer s.Close()
	small, toSmall := f.clear.view.Small()
	size := pix.Bounds(small).Max
	back := step.Inverse().Then(toSmall)
	was, is := pix.Data[byte](f.clear.colours(&s, toSmall, size)), pix.Data[byte](now.colours(&s, back, size))
	var gains []float64
	for i := 1; i < len(was); i += 3 * 37 {
		gains = append(gains, (float64(is[i])+4)/(float64(was[i])+4))
	}
	slices.Sort(gains)
	gain, shared := gains[len(gains)/2], back.Bounds(now.bounds()).Intersect(pix.Bounds(small))
	mask := make([]byte, len(was)/3)
	for k, level := range is {
		expected := min(gain*float64(was[k]), 255)
		if i := k / 3; max(float64(level)-expected, expected-float64(level)) > levels*min(gain, 1) && image.Pt(i%size.X, i/size.X).In(shared) {
			mask[i] = 255
		}
	}
	// Depth and blur leave thin lines along edges.
	opened, labelled := s.New(), s.New()
	gocv.MorphologyEx(*s.Bytes(mask, size.X, size), opened, gocv.MorphOpen, *s.Own(gocv.GetStructuringElement(gocv.MorphRect, image.Pt(thin, thin))))
	parts := make([][]int, gocv.ConnectedComponents(*opened, labelled))
	touches := make([]bool, len(parts))
	for i, label := range pix.Data[int32](labelled) {
		if label > 0 {
			parts[label] = append(parts[label], i)
			touches[label] = touches[label] || !image.Pt(i%size.X, i/size.X).In(shared.Inset(edge))
		}
	}
	for label, part := range parts {
		if touches[label] && len(part) > len(intruder) {
			intruder = part
		}
	}
	return opened.ToBytes(), intruder
}

func (f *reachFinder) finish(end time.Duration) []Reach {
	if f.clear.close(); f.entry != nil {
		return append(f.reaches, Reach{f.current.Start, end, true})
	}
	return f.reaches
}
