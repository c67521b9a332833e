package recognise

import (
	"image"
	"math"
	"sync"

	"tci/perception/internal/plane"
)

// Each 16 bits of a spot are a key to one table. A frame's spot is filed under
// every key that its most doubtful bits could have made.
const (
	tables, doubtful = 8, 3
	probes           = 1 << doubtful
	frameSpots       = 2000
)

// view is a frame, made ready for entries to be looked for in it. Hashing the
// frame, and not the entries, leaves nothing to build when those are loaded.
type view struct {
	picture  *image.RGBA
	levels   pyramid
	channels func() [3]pyramid
	spots    []spot
	// first and next chain the probes under each key. They count from 1.
	first *[tables][1 << 16]uint16
	next  [tables][]uint16
}

func newView(frame *image.RGBA) *view {
	v := &view{picture: frame, first: new([tables][1 << 16]uint16)}
	v.levels = newPyramid(level{brightness(frame, frame.Rect), plane.Identity()})
	v.channels = sync.OnceValue(func() [3]pyramid { return channels(frame, frame.Rect) })
	for t := range v.next {
		v.next[t] = make([]uint16, 0, frameSpots*probes)
	}
	levels := v.levels.searched()
	for _, l := range levels {
		l.spots(quota(l, levels[0], frameSpots), v.file)
	}
	return v
}

func (b *bits) key(table int) uint16 { return uint16(b[table/4&3] >> (table % 4 * 16)) }

func (v *view) file(s spot, values *projection) {
	v.spots = append(v.spots, s)
	for t := range tables {
		keys := [probes]uint16{s.bits.key(t)}
		for i, bit := range weakest(values[16*t:][:16]) {
			for k := range 1 << i {
				keys[1<<i+k] = keys[k] ^ 1<<(bit&15)
			}
		}
		for _, key := range keys {
			v.next[t] = append(v.next[t], v.first[t][key])
			v.first[t][key] = uint16(len(v.next[t]))
		}
	}
}

// weakest returns the values nearest to zero, each with its place in its lowest four bits.
//
//go:norace
func weakest(values []float32) [doubtful]uint32 {
	a, b, c := uint32(math.MaxUint32), uint32(math.MaxUint32), uint32(math.MaxUint32)
	for i, value := range values {
		v := math.Float32bits(value)&0x7ffffff0 | uint32(i)
		a, b, c = min(a, v), min(b, max(a, v)), min(c, max(b, v))
	}
	return [doubtful]uint32{a, b, c}
}

// neighbour is a spot of the frame, and how many bits it is from another.
type neighbour struct{ spot, distance int }

// farthest is the most bits by which two views of one spot differ.
const farthest = 66

// nearest returns the frame's few spots that are most like one, the nearest first. It looks in the first few tables.
func (v *view) nearest(b *bits, few int) (best [4]neighbour, n int) {
	// A key that many spots share says little. The last to be filed are the large ones, which are surest.
	const longest = 6
	var heads [tables]uint16
	for t := range heads[:few] {
		heads[t] = v.first[t][b.key(t)]
	}
	limit := farthest
	for t, probe := range heads[:few] {
	chain:
		for left := longest; probe != 0 && left > 0; probe, left = v.next[t][probe-1], left-1 {
			i := int(probe-1) / probes
			distance := b.distance(&v.spots[i].bits)
			if distance >= limit {
				continue
			}
			for _, known := range best[:n] {
				if known.spot == i {
					continue chain
				}
			}
			n = min(n+1, len(best))
			at := n - 1
			for ; at > 0 && best[at-1].distance > distance; at-- {
				best[at] = best[at-1]
			}
			if best[at] = (neighbour{i, distance}); n == len(best) {
				limit = best[n-1].distance
			}
		}
	}
	return best, n
}
