package perception

import (
	"fmt"
	"image"
	"time"

	"tci/core"
	"tci/core/pix"
	"tci/perception/internal/plane"
)

// Target is a box in one frame, such as the frame that a model answered about, which can be found again in later frames.
type Target struct {
	tracker *plane.Tracker
	box     image.Rectangle
	// toPatch maps the first frame to a patch of the given size, in which inner is the box.
	toPatch plane.Homography
	size    image.Point
	inner   image.Rectangle
	// first and surroundings are patches of the first frame, and captured is that frame's time.
	first, surroundings *patch
	captured            time.Time
}

// Sighting is a target's place and state in one frame.
type Sighting struct {
	// Found is false if it is out of view, or could be one of its neighbours.
	Found bool
	Box   core.Box
	// Centre is where the middle of the first box is now.
	Centre core.Point
	// Changed is true if it no longer looks as it did: a key whose label changed is another key.
	Changed bool
	Flaws   []Flaw
}

// NewTarget takes a box that lies at least partly in the frame. The target must be closed.
func NewTarget(frame core.Frame, box core.Box) (*Target, error) {
	first, err := planarOf(frame)
	if err != nil {
		return nil, err
	}
	defer first.close()
	return newTarget(first, box)
}

func newTarget(first *planarFrame, box core.Box) (*Target, error) {
	const longest, least, leastMargin = 112, 16, 8
	t := &Target{box: box.Rect().Intersect(first.bounds()), captured: first.captured}
	if t.box.Empty() {
		size := first.pyramid.Size
		return nil, fmt.Errorf("the box %d,%d,%d,%d covers nothing of the %d x %d picture", box[0], box[1], box[2], box[3], size.X, size.Y)
	}
	// A large box, such as a screen, keeps enough detail for its print.
	long := float64(max(t.box.Dx(), t.box.Dy()))
	usual := min(1, longest/long, max(32/float64(min(t.box.Dx(), t.box.Dy())), 0.5))
	size := pix.Scaled(t.box.Size(), max(usual, min(0.25, 3*longest/long)))
	size = image.Pt(max(size.X, least), max(size.Y, least))
	margin := min(max(leastMargin, min(size.X, size.Y)/2), 2*leastMargin+4)
	t.inner = image.Rectangle{Max: size}.Add(image.Pt(margin, margin))
	t.size = t.inner.Max.Add(t.inner.Min)
	zoom := plane.Zoom(float64(size.X)/float64(t.box.Dx()), float64(size.Y)/float64(t.box.Dy()))
	t.toPatch = plane.Into(t.box).Then(zoom).Then(plane.Shift(float64(margin), float64(margin)))
	t.tracker, t.first = plane.NewTracker(first.planes[0], first.quarters, t.box), t.patchOf(first, plane.Identity())
	t.surroundings = t.surroundingsOf(first, plane.Identity())
	return t, nil
}

// In finds the target in a frame, however much later that is.
func (t *Target) In(frame core.Frame) (Sighting, error) {
	now, err := planarOf(frame)
	if err != nil {
		return Sighting{}, err
	}
	defer now.close()
	fix := t.find(now)
	if !fix.Found {
		return Sighting{}, nil
	}
	current := t.patchOf(now, fix.To)
	difference := compare(t.first, current, t.inner)
	centre := fix.To.Of(plane.Centre(t.box))
	return Sighting{
		Found: true, Box: core.BoxOf(fix.To.Bounds(t.box)), Centre: core.Point{int(centre.X + 0.5), int(centre.Y + 0.5)},
		Changed: difference.kind != "" && difference.kind != covering && difference.share > 0.01,
		Flaws:   flawsOf(now, fix.To.Bounds(t.box), difference.kind == covering && difference.share > 0.05),
	}, nil
}

func (t *Target) find(in *planarFrame) plane.Fix {
	return t.tracker.Follow(in.pyramid, plane.Motion{Step: plane.Identity(), Elapsed: time.Hour})
}

// Close frees the target.
func (t *Target) Close() { t.tracker.Close() }
