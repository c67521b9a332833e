package standin

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"

	"tci/scenarios/sim"
)

// The noisy stand-in's shares of wrong answers.
const (
	misreadShare  = 0.3
	mispointShare = 0.15
	slipShare     = 0.1
	// lastingShare of the misreadings hold from every viewpoint.
	lastingShare = 1.0 / 3
	// lean is added to misreadShare against the goal's state, and taken off it
	// in that state, when the question reveals the goal.
	lean = 0.15
)

// A viewpoint's steps, in degrees and metres.
const angleStep, distanceStep = 20, 0.3

// dice fall the same way whenever they are asked the same.
type dice struct {
	seed  uint64
	noisy bool
}

// roll is from 0 up to 1.
func (d dice) roll(about ...any) float64 {
	sum := sha256.Sum256(fmt.Appendln(nil, d.seed, about))
	return float64(binary.BigEndian.Uint64(sum[:])>>11) / (1 << 53)
}

func (d dice) strikes(share float64, about ...any) bool { return d.noisy && d.roll(about...) < share }

func pick[T any](d dice, from []T, about ...any) T {
	return from[int(d.roll("pick", about)*float64(len(from)))]
}

// misreads returns what a misreading is fixed by, or "" for a true reading.
func (d dice) misreads(share float64, element, state string, from sim.Sight) string {
	lasting, key := share*lastingShare, fmt.Sprintf("%q %q", element, state)
	if d.strikes(lasting, "read", key) {
		return key
	}
	if key += fmt.Sprint(viewpoint(from)); d.strikes((share-lasting)/(1-lasting), "read", key) {
		return key
	}
	return ""
}

// viewpoint rounds, so that the usual places, square on at 30 or 60 cm, are in the middle of a step.
func viewpoint(s sim.Sight) [3]int {
	return [3]int{int(math.Round(s.Aside / angleStep)), int(math.Round(s.Above / angleStep)), int(math.Round(s.Distance / distanceStep))}
}
