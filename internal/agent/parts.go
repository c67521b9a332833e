package agent

import (
	"slices"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/internal/agent/nav"
	"tci/internal/agent/policy"
	"tci/internal/agent/sense"
	"tci/planner"
)

func (l Loop) newRun(goal string) *run {
	if l.Planner.Plain = l.Plain; l.Plain {
		l.Memory = nil
	}
	r := &run{Loop: l, words: goal, driver: nav.NewDriver(l.Rig, l.Log)}
	r.aimer = &aim.Aimer{Driver: r.driver, Planner: l.Planner, Memory: l.Memory, Log: l.Log, Goal: goal, Plain: l.Plain}
	r.collector = &sense.Collector{Viewer: &sense.Robot{Driver: r.driver, Aimer: r.aimer}, Planner: l.Planner, Memory: l.Memory, Log: l.Log}
	return r
}

// policyFor gives an open goal to the memory first, and then to the model.
func (r *run) policyFor(task *planner.Task) policy.Policy {
	describer := &policy.Describer{Planner: r.Planner, Log: r.Log, Expect: r.Robot.Expect}
	if task != nil {
		return &policy.Task{Task: task, Offers: r.offers, Describer: describer, Memory: r.Memory}
	}
	chain := &policy.Chain{Log: r.Log}
	if r.Memory != nil {
		r.route = &policy.Route{
			Goal: r.words, Memory: r.Memory, Planner: r.Planner, Driver: r.driver, Aimer: r.aimer, Collector: r.collector, Log: r.Log, Offers: r.offers,
		}
		chain.Policies = append(chain.Policies, r.route)
	}
	if r.Planner.Planning != nil {
		verbs := slices.DeleteFunc([]core.Verb{
			core.Press, core.Hold, core.Flip, core.Rotate, core.Swipe, core.Approach, core.BackUp, core.Strafe,
			core.Turn, core.Look, core.Mark, core.ReturnTo, core.Wait, core.Ask, core.Done, core.GiveUp,
		}, func(verb core.Verb) bool { return !r.offers(verb) })
		chain.Policies = append(chain.Policies, &policy.Model{
			Describer: describer, Memory: r.Memory, Brief: planner.Brief{Goal: r.words, Verbs: verbs}, Plain: r.Plain,
		})
	}
	return chain
}

func (r *run) offers(verb core.Verb) bool {
	switch verb {
	case core.Wait, core.Done, core.GiveUp:
		return true
	case core.Ask:
		return r.Ask != nil
	}
	return r.driver.Can(verb)
}
