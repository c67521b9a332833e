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
	// slipShare is of actions, checks, restatements and kinds of control.
	slipShare = 0.1
	// lastingShare of the misreadings hold from every viewpoint.
	lastingShare = 1.0 / 3
	// goalBias applies when a question reveals the goal. It lowers misreadShare for a thing in its goal state, and raises it otherwise.
	goalBias = 0.15
	// leanShare is how often a reader that leans gives its favourite of two answers, which is wrong half the time.
	leanShare = 2 * misreadShare
	// inventShare is how often a pointer that invents gives a box for something out of view.
	inventShare = 0.5
)

// A trait is a habit that the noisy stand-in has for a whole episode, in traitShare of them.
type trait string

const (
	traitShare = 0.2

	leans   trait = "leans"   // The reader has a favourite answer, which it also gives when asked which is wrong.
	invents trait = "invents" // The pointer finds what is not there.
	misses  trait = "misses"  // The pointer's wrong boxes are beside the target, or it finds nothing.
)

// noise decides what goes wrong. It depends only on the seed and on what is
// asked, so asking again repeats an error.
type noise struct {
	seed uint64
	on   bool
}

// uniform hashes the seed and its arguments to a number from 0 up to 1.
func (n noise) uniform(about ...any) float64 {
	sum := sha256.Sum256(fmt.Appendln(nil, n.seed, about))
	return float64(binary.BigEndian.Uint64(sum[:])>>11) / (1 << 53)
}

func (n noise) strikes(share float64, about ...any) bool { return n.on && n.uniform(about...) < share }

func (n noise) has(t trait) bool { return n.strikes(traitShare, t) }

func pick[T any](n noise, from []T, about ...any) T {
	return from[int(n.uniform("pick", about)*float64(len(from)))]
}

// misreads returns "" for a true reading. For a misreading it returns a key, which is the same wherever that error persists.
func (n noise) misreads(share float64, element, state string, from sim.Projection) string {
	lasting, key := share*lastingShare, fmt.Sprintf("%q %q", element, state)
	if n.strikes(lasting, "read", key) {
		return key
	}
	key += fmt.Sprint(n.viewpoint(from))
	if n.strikes((share-lasting)/(1-lasting), "read", key) {
		return key
	}
	return ""
}

// viewpoint is the same for the sights over which an error persists. Each episode draws the size
// of these cells and where their edges fall, so that no loop can fit its moves to them.
func (n noise) viewpoint(s sim.Projection) [3]int {
	const leastDegrees, leastMetres, mostTimes = 10, 0.15, 8
	times := math.Pow(mostTimes, n.uniform("span"))
	cell := func(axis string, at, least float64) int {
		return int(math.Floor(at/(least*times) + n.uniform("edge", axis)))
	}
	return [3]int{cell("aside", s.Aside, leastDegrees), cell("above", s.Above, leastDegrees), cell("distance", s.Distance, leastMetres)}
}
