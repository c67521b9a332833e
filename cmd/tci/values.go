package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"tci/core"
)

// seconds is a flag's time: 2.5, 500ms or 1:30.
type seconds time.Duration

func (s *seconds) Type() string   { return "SECONDS" }
func (s *seconds) String() string { return fmt.Sprint(time.Duration(*s).Seconds()) }

func (s *seconds) Set(text string) error {
	text = strings.TrimSpace(text)
	d, err := time.ParseDuration(text)
	if err != nil && clockTime.MatchString(text) {
		d, err = time.ParseDuration(withUnits(text))
	}
	if err != nil || d < 0 {
		return errors.New("use a time of 0 or more, such as 2.5, 500ms or 1:30")
	}
	*s = seconds(d)
	return nil
}

var clockTime = regexp.MustCompile(`^(\d+:){0,2}[\d.]+$`)

// withUnits spells a clock's 1:30 as 1m30s.
func withUnits(clock string) string {
	for _, unit := range []string{"m", "h"} {
		if at := strings.LastIndex(clock, ":"); at >= 0 {
			clock = clock[:at] + unit + clock[at+1:]
		}
	}
	return clock + "s"
}

// strategy is a flag that is true for plain.
type strategy bool

func (s *strategy) add(flags *pflag.FlagSet) {
	flags.Var(s, "strategy", "default, or plain: act, then ask the model whether it worked")
}

func (s *strategy) Type() string   { return "NAME" }
func (s *strategy) String() string { return map[strategy]string{false: "default", true: "plain"}[*s] }

func (s *strategy) Set(text string) error {
	if *s = text == "plain"; text != s.String() {
		return errors.New("use default or plain")
	}
	return nil
}

// namedBox parses NAME=X1,Y1,X2,Y2. The box may be pasted from JSON.
func namedBox(text string) (name string, box core.Box, err error) {
	at := strings.LastIndex(text, "=")
	name = strings.TrimSpace(text[:max(at, 0)])
	wrong := fmt.Errorf("is %q; write it like power=350,215,400,255, with the corners in pixels", text)
	if name == "" {
		return "", box, wrong
	}
	box, err = boxFrom(text, at+1, wrong)
	return name, box, err
}

// bareBox parses X1,Y1,X2,Y2.
func bareBox(text string) (core.Box, error) {
	return boxFrom(text, 0, fmt.Errorf("is %q; write it like 350,215,400,255, with the corners in pixels", text))
}

func boxFrom(text string, start int, wrong error) (box core.Box, err error) {
	numbers := strings.FieldsFunc(text[start:], func(r rune) bool { return strings.ContainsRune(", \t[]()", r) })
	if len(numbers) != len(box) {
		return box, wrong
	}
	for i, number := range numbers {
		value, err := strconv.ParseFloat(number, 64)
		if err != nil || !(math.Abs(value) < 1e6) {
			return box, wrong
		}
		box[i] = int(math.Round(value))
	}
	if box[2] <= box[0] || box[3] <= box[1] {
		return box, fmt.Errorf("is %q; give the top left corner and then the bottom right, not a width and height", text)
	}
	return box, nil
}
