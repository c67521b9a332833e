package policy

import (
	"context"
	"slices"
	"strings"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/internal/agent/nav"
	"tci/internal/agent/sense"
	"tci/planner/panel"
	"tci/verify"
)

// Looking round for a panel's surroundings takes moves, so only this many that look alike are tried.
const maxLookAlikes = 3

// Checks finds the goal among those of the panels here, and reads its checks to make sure of the panel.
func (r *Route) Checks(ctx context.Context, now Observation) (Goal, error) {
	r.Driver.Robot.FeedWatchdog(2 * r.Planner.Timeout())
	panels, inView, err := r.panelsFor(ctx, now.Frame)
	if err != nil {
		return Goal{}, err
	}
	for _, device := range panels[:min(len(panels), maxLookAlikes)] {
		r.goal, _ = device.Find(r.wording)
		r.Memory.Panel, r.Memory.Settled = device, true
		if looksAway(r.goal.Checks) {
			if _, err := r.comeNear(ctx); err != nil {
				return Goal{}, err
			}
		}
		session, err := r.Collector.Open(r.goal.Checks, verify.Full)
		if err == nil {
			err = r.Collector.Survey(ctx, session, false)
		}
		if err != nil {
			return Goal{}, err
		}
		if r.isHere(session, inView, len(panels) > 1) {
			r.Log.Say("memory", "this is the panel "+device.Name)
			r.Planner.Credit(core.SourceMemory)
			return Goal{Checks: r.goal.Checks, Source: core.SourceMemory, Session: session}, r.readCloser(ctx, session)
		}
		// A panel with no effect elsewhere in the room is not ruled out, since it may only have been out of view.
		if inView || slices.ContainsFunc(r.goal.Checks, func(c core.Check) bool { return c.Surroundings }) {
			r.Log.Say("memory", "it may be the panel "+device.Name+", but neither its place nor its surroundings bear that out")
			r.Memory.Strangers = append(r.Memory.Strangers, device.Name)
		}
	}
	reason := "no stored panel that knows this goal was recognised here"
	if r.searched && !inView {
		reason = "the stored panel that knows this goal was not found, though the robot looked all round"
	} else if places := r.Memory.Places(r.goalText); len(panels) == 0 && len(places) > 0 {
		reason += "; it is known at " + strings.Join(places, ", ")
	}
	r.Memory.Panel, r.Memory.Settled, r.wording = nil, false, ""
	// The device may be stored without this goal, and its notes and controls then serve the model.
	_, err = r.Memory.Screens(now.Image)
	return Goal{Stuck: &Stuck{core.Unknown, reason}}, err
}

// panelsFor returns the panels here that know the goal. If none knows its wording, a model is asked for a stored wording like it.
func (r *Route) panelsFor(ctx context.Context, frame core.Frame) (panels []*panel.Panel, inView bool, err error) {
	r.wording = r.goalText
	known := knowing(r.Memory.Candidates(), r.goalText)
	shown, err := r.Memory.InView(frame.Image, known)
	if len(shown) == 0 && len(known) > 0 && err == nil && r.Aimer.MaySearch() {
		r.searched = true
		_, err = r.Aimer.Search(ctx, "the panel "+known[0].Name, func(shot nav.Shot, _ bool) (_ bool, err error) {
			shown, err = r.Memory.InView(shot.Image, known)
			return len(shown) > 0, err
		})
	}
	if len(shown) > 0 || err != nil {
		return shown, true, err
	}
	// A panel that is not in view yet can still be recognised by the objects that it controls.
	known = slices.DeleteFunc(known, func(device *panel.Panel) bool { return len(device.Things) == 0 })
	if len(known) > 0 || r.Planner.Planning == nil {
		return known, false, nil
	}
	if shown, err = r.Memory.InView(frame.Image, r.Memory.Candidates()); err != nil {
		return nil, false, err
	}
	var wordings, controls []string
	for _, device := range shown {
		for _, goal := range device.Goals {
			wordings = append(wordings, goal.Say[0])
		}
		controls = append(controls, device.Controls()...)
	}
	if len(wordings) == 0 {
		return nil, false, nil
	}
	r.wording, err = r.Planner.Restate(ctx, frame, r.goalText, wordings, controls)
	if shown = knowing(shown, r.wording); len(shown) > 0 {
		r.Log.Say("memory", "the goal means the same as: "+r.wording)
	}
	return shown, true, err
}

func knowing(panels []*panel.Panel, goalText string) []*panel.Panel {
	return core.Filter(panels, func(device *panel.Panel) bool {
		goal, _ := device.Find(goalText)
		return len(goal.Checks) > 0
	})
}

// InView reports whether the present view shows a panel that knows the goal.
func (r *Route) InView(ctx context.Context) (bool, error) {
	shot, err := r.Driver.Look(ctx)
	if err != nil {
		return false, err
	}
	r.Driver.Robot.FeedWatchdog(r.Planner.Timeout())
	shown, err := r.Memory.InView(shot.Image, knowing(r.Memory.Candidates(), r.goalText))
	return len(shown) > 0, err
}

// isHere tells a panel from its look-alikes. A panel that controls an object elsewhere in the room is accepted only
// at its named place, or if that object is found as it was stored.
func (r *Route) isHere(session *sense.Session, inView, alike bool) bool {
	var elsewhere, foundElsewhere, onPanel, found bool
	for _, f := range session.Findings() {
		if !f.Check.Visible() {
			continue
		}
		recalled := session.Recalled(f.Subject())
		elsewhere, onPanel, found = elsewhere || f.Check.Surroundings, onPanel || !f.Check.Surroundings, found || recalled
		foundElsewhere = foundElsewhere || (recalled && f.Check.Surroundings)
	}
	switch {
	case r.Memory.IsAt(r.Memory.Panel):
		return true
	// A dry run cannot turn to look, and shows what it would do if this is the panel.
	case elsewhere && !r.Driver.Armed:
		return foundElsewhere || inView
	case elsewhere:
		return foundElsewhere
	}
	return found || (inView && onPanel && !alike)
}

// readCloser reads an unclear baseline again from the controls, since a look that was stored there may not be recognised from afar.
func (r *Route) readCloser(ctx context.Context, session *sense.Session) error {
	shot, err := r.Driver.Look(ctx)
	unclear := slices.ContainsFunc(session.Findings(), func(f verify.Finding) bool {
		return f.Check.Visible() && !looksAway(r.goal.Checks) && !f.Answered()
	})
	if err != nil || !unclear || len(r.fitting(Observation{shot, session})) > 0 {
		return err
	}
	if near, err := r.comeNear(ctx); !near || err != nil {
		return err
	}
	return r.Collector.Survey(ctx, session, false)
}

// comeNear approaches the first control of a stored route, or else any stored control in view. It reports whether it found one.
func (r *Route) comeNear(ctx context.Context) (bool, error) {
	shot, err := r.Driver.Look(ctx)
	if err != nil || !r.Driver.Armed || !r.Driver.Can(core.Approach) {
		return false, err
	}
	var names []string
	for _, route := range r.goal.Routes {
		if steps := operations(route); len(steps) > 0 {
			names = append(names, steps[0].Action.Target)
		}
	}
	for _, name := range slices.Concat(names, r.Memory.Panel.Controls()) {
		if box, _, err := r.Memory.Control(shot.Image, name); err != nil {
			return false, err
		} else if box != (core.Box{}) {
			return true, r.Aimer.Reach(ctx, name, true)
		}
	}
	return false, nil
}

// noRoute says why no route fits the start.
func (r *Route) noRoute(findings []verify.Finding) string {
	for _, f := range findings {
		if !f.Answered() && f.Check.Visible() {
			return f.Subject() + " could not be found or read, so it is not known which stored route to take"
		}
	}
	return "no stored route starts from the present state"
}

// fitting returns the routes whose start is seen to hold now.
func (r *Route) fitting(now Observation) []panel.Route {
	findings := now.Goal.Findings()
	if !r.Driver.Armed && !slices.ContainsFunc(findings, func(f verify.Finding) bool { return f.Answered() }) {
		return slices.Clone(r.goal.Routes)
	}
	startHolds := func(route panel.Route, subject, wanted string) bool {
		unread := slices.ContainsFunc(findings, func(f verify.Finding) bool {
			return core.SameName(f.Subject(), subject) && f.Actions == 0 && f.Check.Change && !f.Check.Surroundings && !f.Answered()
		})
		return now.Goal.Like(subject, wanted, now.Epoch) || (unread && throughMenus(route))
	}
	// A toggle must not be pressed while the goal may hold.
	needed := slices.ContainsFunc(findings, func(f verify.Finding) bool { return f.Check.Change || (f.Answered() && !f.Holds()) })
	return core.Filter(r.goal.Routes, func(route panel.Route) bool {
		for subject, wanted := range route.When {
			if !startHolds(route, subject, wanted) {
				return false
			}
		}
		return len(route.When) > 0 || needed
	})
}

func operations(route panel.Route) []panel.Transition {
	return core.Filter(route.Steps, func(t panel.Transition) bool { return t.Action.Verb.UI() })
}

// throughMenus is true of a route of several controls that each lead to another screen. Those screens reveal a wrong start.
func throughMenus(route panel.Route) bool {
	steps := operations(route)
	return len(steps) > 1 && !slices.ContainsFunc(steps, func(t panel.Transition) bool { return t.On == "" || t.To == "" || t.On == t.To })
}

var errOtherScreen = aim.DeclinedError{Reason: "the panel does not look as it did when this step worked"}

func onOtherScreen(r Result) bool { return !r.Done && r.Text == errOtherScreen.Reason }
