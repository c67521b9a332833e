// Package verify answers one question: did the world change as intended?
//
// It judges evidence and proposes where to look. It asks no model and moves no
// robot; the loop does both.
//
// A check is met by a measurement, or by readings that agree from separate
// viewpoints, all captured after the action ended, with nothing sound against
// them. It is unmet only on evidence captured after its deadline. Anything else
// leaves it open, because a false "verified" is the worst result there is.
package verify
