package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/pflag"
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
