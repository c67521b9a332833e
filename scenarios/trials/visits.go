package trials

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"tci/internal/memory"
)

// panels words the memory's settings. It is "" for none.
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

// visitAll keeps the outcomes only once all visits have one.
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
		var all, learned []Outcome
		for _, o := range outcomes {
			if o.Visit == n {
				if all = append(all, o); o.Known {
					learned = append(learned, o)
				}
			}
		}
		if all == nil {
			return visits
		}
		visits = append(visits, Visit{tally(all), tally(learned)})
	}
}
