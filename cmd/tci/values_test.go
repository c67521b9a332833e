package main

import (
	"testing"
	"time"
)

func TestTimesAreReadAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"2.5": 2500 * time.Millisecond, "500ms": 500 * time.Millisecond, " 1:30 ": 90 * time.Second, "1:02:03": 3723 * time.Second,
	} {
		if s := new(seconds); s.Set(text) != nil || time.Duration(*s) != want {
			t.Errorf("%q is %v, want %v", text, time.Duration(*s), want)
		}
	}
	for _, text := range []string{"", "-1", "1:", "1:2:3:4", "soon"} {
		if new(seconds).Set(text) == nil {
			t.Errorf("%q was taken", text)
		}
	}
}
