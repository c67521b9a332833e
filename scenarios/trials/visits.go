package trials

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"tci/core"
	"tci/internal/memory"
)

// panels describes how panel memory is used. It is "" if it is not.
func (r Run) panels() string {
	var words []string
	switch {
	case r.Memory != nil && r.NoLearning:
		words = append(words, "shared and unchanged")
	case r.Memory != nil:
		words = append(words, "shared")
	case r.Visits > 1:
		words = append(words, "empty at first")
	}
	if r.Visits > 1 {
		words = append(words, fmt.Sprintf("%d visits", r.Visits))
	}
	return strings.Join(words, ", ")
}

// visited is false if any visit lacks its outcome, since each builds on what the last has learned.
func (r Run) visited(t trial, outcomes *store) bool {
	for t.visit = range max(r.Visits, 1) {
		if !outcomes.done(t.id()) {
			return false
		}
	}
	return true
}

// visitAll runs each visit of a trial, and stores their outcomes only once all have ended.
func (r Run) visitAll(ctx context.Context, t trial, outcomes *store) (err error) {
	if r.Memory == nil && r.Visits > 1 {
		dir, failure := os.MkdirTemp("", "tci-panels-")
		if failure != nil {
			return failure
		}
		defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
		if r.Memory, err = memory.Open(dir); err != nil {
			return err
		}
	}
	var all []Outcome
	known := false
	for t.visit = range max(r.Visits, 1) {
		o, err := r.episode(ctx, t)
		if err = cmp.Or(context.Cause(ctx), err); err != nil {
			return err
		}
		if r.Visits > 1 {
			o.Visit, o.Known = t.visit+1, known
		}
		all, known = append(all, o), known || o.Learned != nil
	}
	for _, o := range all {
		err = cmp.Or(err, outcomes.add(o))
	}
	return err
}

// Visit counts one visit's episodes.
type Visit struct {
	Tally
	// Learned are those at a device that an earlier visit had stored.
	Learned Tally `json:"learned"`
}

func visitsOf(outcomes []Outcome) (visits []Visit) {
	for n := 1; ; n++ {
		all := core.Filter(outcomes, func(o Outcome) bool { return o.Visit == n })
		if all == nil {
			return visits
		}
		learned := core.Filter(all, func(o Outcome) bool { return o.Known })
		visits = append(visits, Visit{tally(all), tally(learned)})
	}
}
