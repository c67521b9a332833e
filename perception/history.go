package perception

import (
	"slices"
	"time"
)

// The buffer holds at most this many frames and pixels: 16 at 720p, 7 at 1080p.
const historyFrames, historyPixels = 16, 15_000_000

// frameBuffer holds the latest frames, and one that was pinned.
type history struct {
	recent []graded // Oldest first.
	pinned shot
}

type graded struct {
	shot
	sharpness float64
}

// add keeps a clone of the frame, so the caller still closes its own.
func (h *history) add(next shot, sharpness float64) {
	size := next.picture.Size()
	for room := min(historyFrames, max(2, historyPixels/(size.X*size.Y))); len(h.recent) >= room; {
		h.recent[0].close()
		h.recent = slices.Delete(h.recent, 0, 1)
	}
	h.recent = append(h.recent, graded{next.clone(), sharpness})
}

// pin keeps the newest frame until the next pin.
func (h *history) pin() {
	if len(h.recent) > 0 {
		h.pinned.close()
		h.pinned = h.recent[len(h.recent)-1].clone()
	}
}

func (h *history) since(t time.Time) []graded {
	if i := slices.IndexFunc(h.recent, func(g graded) bool { return g.captured.After(t) }); i >= 0 {
		return h.recent[i:]
	}
	return nil
}

// firstAfter and sharpest return a frame with no picture if there is none.
func (h *history) firstAfter(t time.Time) shot {
	if later := h.since(t); len(later) > 0 {
		return later[0].shot
	}
	return shot{}
}

// sharpest prefers the newer of two that are much the same.
func (h *history) sharpest(after time.Time) shot {
	var best graded
	for _, g := range slices.Backward(h.since(after)) {
		if g.sharpness > 1.03*best.sharpness {
			best = g
		}
	}
	return best.shot
}

func (h *history) close() {
	for _, g := range h.recent {
		g.close()
	}
	h.pinned.close()
}
