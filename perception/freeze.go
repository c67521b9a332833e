package perception

import (
	"image"
	"time"

	"gocv.io/x/gocv"

	"tci/core/pix"
)

// freezeMeter tells a frozen video from a still scene, which is possible only while the camera moves. It never calls a
// blank or dark scene frozen.
type freezeMeter struct {
	// started and ended bound the camera's move. started is zero if there is none, and ended is zero during the move.
	started, ended time.Time
	surely         bool
	frozen         bool

	// anchor is the picture as it was when it last changed, at changed. jolt is the size of that change, as a share of the
	// picture's edge pixels.
	anchor  []byte
	size    image.Point
	edges   int
	changed time.Time
	jolt    float64
}

func (m *freezeMeter) see(now *planarFrame) {
	// A robot slows down before it stops. A video that freezes does not.
	const patience, stoppedDead = 700 * time.Millisecond, 0.6
	m.compare(now)
	if m.started.IsZero() || now.captured.Before(m.started) {
		return
	}
	never := m.changed.Before(m.started)
	still := now.captured.Sub(m.changed) >= patience && now.captured.Sub(m.started) >= patience
	if m.ended.IsZero() || now.captured.Before(m.ended) {
		m.frozen = m.frozen || (still && (never && m.surely || !never && m.jolt > stoppedDead))
		return
	}
	m.frozen = never && m.surely || !never && m.frozen
	m.started, m.ended = time.Time{}, time.Time{}
}

// compare leaves out the picture's margins, where a camera prints its clock and a gripper shows.
func (m *freezeMeter) compare(now *planarFrame) {
	const levels, share, fewestEdges = 10, 0.1, 60
	var s pix.Scope
	defer s.Close()
	small, _ := now.pyramid.Small()
	margin := pix.Bounds(small).Max.Div(7)
	middle := image.Rectangle{Min: margin, Max: pix.Bounds(small).Max.Sub(margin)}
	differing := func(a, b *gocv.Mat) int {
		difference := s.New()
		gocv.AbsDiff(*a, *b, difference)
		gocv.Threshold(*difference, difference, levels, 255, gocv.ThresholdBinary)
		return gocv.CountNonZero(*difference)
	}
	picture := s.Own(s.Own(small.Region(middle)).Clone())
	if m.size == middle.Size() && m.edges >= fewestEdges {
		moved := float64(differing(picture, s.Bytes(m.anchor, m.size.X, m.size))) / float64(m.edges)
		if moved < share {
			return
		}
		m.jolt = moved
	}
	m.anchor, m.size, m.changed, m.frozen = append(m.anchor[:0], pix.Data[byte](picture)...), middle.Size(), now.captured, false
	m.edges = differing(picture, s.Own(small.Region(middle.Add(image.Pt(1, 1)))))
}
