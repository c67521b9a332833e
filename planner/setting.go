package planner

import (
	"errors"
	"fmt"
	"math"

	"tci/core"
)

// Setting is a number on a display that a key or a knob should bring about.
// Models miscount, so code works out the presses or detents from a reading.
type Setting struct {
	// Check is of the display, and expects the number.
	Check core.Check `json:"check"`
	// Each is what one press, or one detent clockwise, adds. On a clock it is in the last field's unit.
	Each float64 `json:"each"`
}

// numberIn returns the one number in a text. 1:30 is 90.
func numberIn(text string) (value float64, ok bool) {
	if numbers := core.Numbers(text); len(numbers) == 1 {
		return numbers[0], true
	}
	return 0, false
}

func newSetting(verb core.Verb, check core.Check, each float64) (*Setting, error) {
	_, numeric := numberIn(check.Expect[0])
	switch {
	case verb != core.Press && verb != core.Rotate:
		return nil, errors.New("can be counted only for press and rotate")
	case !numeric:
		return nil, fmt.Errorf("needs one number to count to, and %q is not one", check.Expect[0])
	case each == 0 || math.IsNaN(each) || math.IsInf(each, 0):
		return nil, errors.New("needs `each`, what one press or one detent clockwise adds")
	}
	return &Setting{check, each}, nil
}

// Count returns the presses or detents from a reading of the display to the
// number. It is negative where the other direction is needed.
func (s Setting) Count(reading string) (int, error) {
	const most = 1000
	from, ok := numberIn(reading)
	if !ok {
		return 0, fmt.Errorf("%s was read as %q, which is not one number", s.Check.Subject, reading)
	}
	to, _ := numberIn(s.Check.Expect[0])
	steps := (to - from) / s.Each
	if !(math.Abs(steps) <= most) || math.Abs(steps-math.Round(steps)) > 0.01 {
		return 0, fmt.Errorf("steps of %g do not lead from %q to %q", s.Each, reading, s.Check.Expect[0])
	}
	return int(math.Round(steps)), nil
}
