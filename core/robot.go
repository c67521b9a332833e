package core

import "slices"

// Abilities is what a robot declares in its hello.
type Abilities struct {
	Name  string `json:"name"`
	Verbs []Verb `json:"actions"`
	// MaxForce is in newtons. MaxTravel (of one base move) and Reach (from the
	// camera) are in metres. Zero means that the robot states no limit.
	MaxForce  float64 `json:"max_force"`
	MaxTravel float64 `json:"max_travel"`
	Reach     float64 `json:"reach"`
	// Boot is new each time that the robot starts.
	Boot uint32 `json:"-"`
}

// Can reports whether the robot offers all of the verbs.
func (a Abilities) Can(verbs ...Verb) bool {
	return !slices.ContainsFunc(verbs, func(verb Verb) bool { return !slices.Contains(a.Verbs, verb) })
}

// Status says how a command ended.
type Status string

// Statuses of a command that the robot started.
const (
	Finished    Status = "finished"
	NoContact   Status = "no_contact"
	Unreachable Status = "unreachable"
	Blocked     Status = "blocked"
	Runstopped  Status = "runstopped"
)

// Statuses of a command that did not run, and never will.
const (
	Expired     Status = "expired"
	NeverRan    Status = "never_ran"
	Unsupported Status = "unsupported"
	Busy        Status = "busy"
	NoLease     Status = "no_lease"
)

// Forgotten is the status of a command that may or may not have run.
const Forgotten Status = "forgotten"

// Outcome is the robot's account of a command. It is never evidence that the
// world changed.
type Outcome struct {
	Status Status `json:"status,omitempty"`
	// Presses is the number of contacts that a UI command made.
	Presses int `json:"presses,omitempty"`
	// Range in metres and Reach ("reachable", "unreachable" or "unknown")
	// answer a locate.
	Range float64 `json:"range,omitempty"`
	Reach string  `json:"reach,omitempty"`
}

// Started reports whether the robot may have moved.
func (o Outcome) Started() bool {
	return !slices.Contains([]Status{Expired, NeverRan, Unsupported, Busy, NoLease}, o.Status)
}

// Touched reports whether a UI command may have operated its control. A second try is safe only if it has not.
func (o Outcome) Touched() bool {
	missed := o.Status == NoContact || o.Status == Unreachable || o.Status == Blocked
	return o.Presses > 0 || (o.Started() && !missed)
}
