package perception

import (
	"slices"
	"time"
)

// The buffer holds at most this many frames and pixels: 16 at 720p, 7 at 1080p.
const bufferFrames, bufferPixels = 16, 15_000_000

// frameBuffer holds the latest frames, and one that was pinned.
type frameBuffer struct {
	recent []ratedFrame // Oldest first.
	pinned rawFrame
}

type ratedFrame struct {
	rawFrame
	sharpness float64
}

// add keeps a clone of the frame, so the caller still closes its own.
func (h *frameBuffer) add(next rawFrame, sharpness float64) {
	size := next.picture.Size()
	for room := min(bufferFrames, max(2, bufferPixels/(size.X*size.Y))); len(h.recent) >= room; {
		h.recent[0].close()
		h.recent = slices.Delete(h.recent, 0, 1)
	}
	h.recent = append(h.recent, ratedFrame{next.clone(), sharpness})
}

// pin keeps the newest frame until the next pin.
func (h *frameBuffer) pin() {
	if len(h.recent) > 0 {
		h.pinned.close()
		h.pinned = h.recent[len(h.recent)-1].clone()
	}
}

func (h *frameBuffer) since(t time.Time) []ratedFrame {
	if i := slices.IndexFunc(h.recent, func(g ratedFrame) bool { return g.captured.After(t) }); i >= 0 {
		return h.recent[i:]
	}
	return nil
}

// firstAfter and sharpest return a frame with no picture if there is none.
func (h *frameBuffer) firstAfter(t time.Time) rawFrame {
	if later := h.since(t); len(later) > 0 {
		return later[0].rawFrame
	}
	return rawFrame{}
}

// sharpest prefers the newer of two that are much the same.
func (h *frameBuffer) sharpest(after time.Time) rawFrame {
	var best ratedFrame
	for _, g := range slices.Backward(h.since(after)) {
		if g.sharpness > 1.03*best.sharpness {
			best = g
		}
	}
	return best.rawFrame
}

func (h *frameBuffer) close() {
	for _, g := range h.recent {
		g.close()
	}
	h.pinned.close()
}
