package trials

import (
	"cmp"
	"context"
	"time"

	"tci/core"
	"tci/planner"
	"tci/planner/lmm"
	"tci/scenarios/sim"
	"tci/scenarios/standin"
)

// A person who answers for a model is far slower than one, so each of their answers costs this fixed time.
const manualTime = 2 * time.Second

// Charge makes the virtual clock run on while a model answers.
func Charge(clock *sim.Clock, model *lmm.Model) {
	if !model.Manual {
		clock.Charge(model)
		return
	}
	model.Use(func(ctx context.Context, request lmm.Request, ask lmm.AskFunc) (string, error) {
		defer clock.Advance(manualTime)
		return ask(ctx, request)
	})
}

// Role is who answers one kind of question: a stand-in by its name, a model, or nobody.
type Role struct {
	StandIn string
	Model   *lmm.Model
}

func (r Role) name() string {
	if r.StandIn == "" && r.Model != nil {
		return r.Model.Name
	}
	return r.StandIn
}

// Roles says who reads, points and plans. If nobody plans, the scenario's task file does.
type Roles struct {
	Read, Point, Plan Role
	// Labels is the label reader, and Detector the embedded networks alone. Either may be nil.
	Labels, Detector planner.LabelReader
	// Errors has the readers' measured error rates, under the names of their sources.
	Errors map[string]core.ErrorRate
	// AnswerTime is what a stand-in's answer costs. Zero means the default.
	AnswerTime time.Duration
}

// planner gives each role its source. A model is copied, so that wrap can change it for one episode.
func (c Roles) planner(standIn *standin.StandIn, wrap func(*lmm.Model)) *planner.Planner {
	source := func(r Role) *planner.Source {
		if r.Model == nil {
			return nil
		}
		model := *r.Model
		wrap(&model)
		return planner.SourceOf(&model)
	}
	parts := &planner.Planner{Reading: source(c.Read), Pointing: source(c.Point), Planning: source(c.Plan), Labels: c.Labels}
	parts.Detector, parts.Errors = c.Detector, c.Errors
	c.StandIns(parts, standIn)
	return parts
}

// StandIns fills the roles of a planner that are a stand-in's.
func (c Roles) StandIns(parts *planner.Planner, standIn *standin.StandIn) {
	standIn.AnswerTime = cmp.Or(c.AnswerTime, standIn.AnswerTime)
	// A stand-in ignores descriptions, and they are a third of a real reader's time.
	parts.PointsApart = c.Plan.StandIn != c.Point.StandIn
	parts.Undescribed = c.Plan.StandIn != "" && c.Read.StandIn == ""
	for source, role := range map[**planner.Source]Role{&parts.Reading: c.Read, &parts.Pointing: c.Point, &parts.Planning: c.Plan} {
		if role.StandIn != "" {
			*source = standIn.Source(role.StandIn)
		}
	}
}
