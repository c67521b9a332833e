package testkit

import (
	"fmt"
	"os"
)

// Targets is a benchmark's report of which targets were met.
type Targets struct{ missed bool }

// Report prints a measurement, and whether it met its target.
func (t *Targets) Report(met bool, format string, args ...any) {
	verdict := "met"
	if !met {
		verdict, t.missed = "MISSED", true
	}
	fmt.Printf("%-7s%s\n", verdict, fmt.Sprintf(format, args...))
}

// Exit ends the program with the status 1 if any target was missed.
func (t *Targets) Exit() {
	if t.missed {
		os.Exit(1)
	}
}
