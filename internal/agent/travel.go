package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tci/core"
	"tci/internal/agent/policy"
	"tci/planner"
)

// goToFirstPlace checks that the robot knows every place in a request before anything moves, and then goes to the first.
// A robot that cannot navigate is taken to be at the request's place, if a stored panel or the config names it.
func (r *run) goToFirstPlace(ctx context.Context, task *planner.Task) (*policy.Stuck, error) {
	var places []string
	navigates := r.driver.Can(core.GoTo)
	if r.GoTo != "" && navigates {
		places = append(places, r.GoTo)
	}
	if task != nil && navigates {
		for _, step := range task.Steps {
			if step.Action.Verb == core.GoTo {
				places = append(places, step.Action.Place)
			}
		}
	}
	for _, place := range places {
		if known, err := r.knows(ctx, place); !known || err != nil {
			return &policy.Stuck{Verdict: core.Impossible, Reason: fmt.Sprintf("the robot knows no place %q", place)}, err
		}
	}
	named := func(place string) bool { return strings.EqualFold(place, r.GoTo) }
	if r.GoTo != "" && !navigates && !slices.ContainsFunc(append(r.Memory.Places(""), r.Place), named) {
		reason := fmt.Sprintf("the robot does not offer go_to, and neither the config nor a stored panel names the place %q", r.GoTo)
		return &policy.Stuck{Verdict: core.Impossible, Reason: reason}, nil
	}
	if r.ArmOut && r.Armed {
		if err := r.driver.Retract(ctx); err != nil {
			return nil, err
		}
	}
	if r.GoTo != "" && navigates {
		return r.goTo(ctx, r.GoTo)
	}
	if r.GoTo != "" {
		r.Memory.Arrive(r.GoTo)
	}
	return nil, nil
}

func (r *run) knows(ctx context.Context, place string) (bool, error) {
	if sendable := planner.CheckPlace(place) == nil; !sendable {
		return false, nil
	}
	return r.driver.Knows(ctx, place)
}

func (r *run) goTo(ctx context.Context, place string) (*policy.Stuck, error) {
	outcome, err := r.driver.Do(ctx, core.Action{Verb: core.GoTo, Place: place})
	if err != nil || outcome.Status != core.Finished {
		return &policy.Stuck{Verdict: core.Unknown, Reason: fmt.Sprintf("the robot did not get to %q: it reports %s", place, outcome.Status)}, err
	}
	r.arrived(place)
	return nil, nil
}

// arrived forgets what was true only of the last place. A run that has operated controls at two places teaches no panel.
func (r *run) arrived(place string) {
	r.arrivals++
	r.Memory.Arrive(place)
	r.aimer.Arrive()
	r.collector.Forget()
	if len(r.interlock.touches) == 0 {
		r.actions = nil
	} else if r.Memory != nil {
		r.Memory.ReadOnly = true
	}
}

// goToPanel takes the robot to the place of the panel that knows the goal, if the request names no place. It never guesses among
// several places: the config's place decides. The robot is sent even there, since an earlier run may have taken it away.
func (r *run) goToPanel(ctx context.Context) (*policy.Stuck, error) {
	places := r.Memory.Places(r.goalText)
	if r.arrivals > 0 || len(places) == 0 || !r.driver.Can(core.GoTo) {
		return nil, nil
	}
	if i := slices.IndexFunc(places, func(place string) bool { return strings.EqualFold(place, r.Place) }); i >= 0 {
		places = places[i : i+1]
	} else if here, err := r.route.InView(ctx); here || err != nil {
		return nil, err
	}
	if len(places) > 1 {
		reason := "panels at several places know this goal: " + strings.Join(places, ", ") + "; name one as the place"
		return &policy.Stuck{Verdict: core.Unknown, Reason: reason}, nil
	}
	// A panel's place may be a person's own name for it, unknown to the robot. The panel is then searched for here.
	if known, err := r.knows(ctx, places[0]); !known || err != nil {
		return nil, err
	}
	return r.goTo(ctx, places[0])
}
