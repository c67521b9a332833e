package core

import (
	"errors"
	"fmt"
)

// ErrRobotBusy says that another runtime holds the robot's lease.
var ErrRobotBusy = errors.New("another runtime is driving it; stop that one first")

// UnusableError says that a camera, model or robot could not be used, as
// opposed to a mistake in what the user gave.
type UnusableError struct{ error }

func (e UnusableError) Unwrap() error { return e.error }

// Unusable formats an UnusableError.
func Unusable(format string, args ...any) error {
	return UnusableError{fmt.Errorf(format, args...)}
}

// RefusedError is the gate's reason for not sending a command.
type RefusedError struct {
	// Rule is one of the rules below.
	Rule   string
	Reason string
}

func (e RefusedError) Error() string { return e.Reason }

// The gate's rules.
const (
	RuleArmed      = "armed"
	RuleVocabulary = "vocabulary"
	RuleRange      = "range"
	RuleFrameAge   = "frame_age"
	RuleRate       = "rate"
	RuleReach      = "reach"
	RuleBudget     = "budget"
	RuleForbidden  = "forbidden"
	RuleConfirm    = "confirm"
)
