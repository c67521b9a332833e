package policy

import (
	"slices"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/internal/agent/nav"
	"tci/internal/agent/sense"
	"tci/internal/memory"
	"tci/internal/record"
	"tci/planner"
)

// Parts are what a run's policies work with.
type Parts struct {
	Planner *planner.Planner
	// Memory is nil where no panels are kept.
	Memory    *memory.Visit
	Driver    *nav.Driver
	Aimer     *aim.Aimer
	Collector *sense.Collector
	Log       record.Log
	// CanAsk is true if there is a person to ask.
	CanAsk bool
	// Plain asks a model for no checks, and gives it nothing but the picture and the history.
	Plain bool
}

// For returns a task's policy or, if task is nil, an open goal's: a stored route first, and then the model.
func (p Parts) For(goal string, task *planner.Task) (chosen Policy, route *Route) {
	describer := &Describer{Planner: p.Planner, Log: p.Log, FeedWatchdog: p.Driver.Robot.FeedWatchdog}
	if task != nil {
		return &Task{Parts: p, task: task, describer: describer}, nil
	}
	chain := &Chain{Log: p.Log}
	if p.Memory != nil {
		route = &Route{Parts: p, goalText: goal}
		chain.Policies = append(chain.Policies, route)
	}
	if p.Planner.Planning != nil {
		verbs := slices.DeleteFunc([]core.Verb{
			core.Press, core.Hold, core.Flip, core.Rotate, core.Swipe, core.Approach, core.BackUp, core.Strafe,
			core.Turn, core.Look, core.Mark, core.ReturnTo, core.Wait, core.Ask, core.Done, core.GiveUp,
		}, func(verb core.Verb) bool { return !p.offers(verb) })
		chain.Policies = append(chain.Policies, &Model{Parts: p, brief: planner.Brief{Goal: goal, Verbs: verbs}, describer: describer})
	}
	return chain, route
}

// offers reports whether the robot, or a person, can carry out a verb.
func (p Parts) offers(verb core.Verb) bool {
	switch verb {
	case core.Wait, core.Done, core.GiveUp:
		return true
	case core.Ask:
		return p.CanAsk
	}
	return p.Driver.Can(verb)
}
