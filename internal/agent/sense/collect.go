package sense

import (
	"context"
	"fmt"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/internal/memory"
	"tci/internal/record"
	"tci/planner"
	"tci/verify"
)

// Collector gathers the evidence for all sessions of one run.
type Collector struct {
	Viewer  Viewer
	Planner *planner.Planner
	// Memory is nil where no panels are kept.
	Memory *memory.Visit
	Log    record.Log
	// Clock lets the model read while the Viewer moves. It is nil for a Viewer whose moves take no time.
	Clock core.Clock

	sessions  int
	locations map[string]*location
	// declined has a reader's answers of "cannot tell" to blank pictures, which serve every check.
	declined []core.Evidence
}

// Open starts a session.
func (c *Collector) Open(checks []core.Check, standard verify.Standard) (*Session, error) {
	c.sessions++
	session := &Session{Checks: checks, number: c.sessions, judge: verify.NewSession(checks, standard), log: c.Log}
	for i := range session.judge.Len() {
		given := session.judge.Case(i)
		s := &subject{
			index: i, check: given.Check, name: given.Subject(), sector: given.Sector,
			seen: map[int]aim.Sighting{}, boxes: map[int]core.Box{}, standings: map[int]core.Place{},
			foundFrom: map[int]bool{}, searched: map[int]bool{},
		}
		s.view = c.plannedView(s)
		session.subjects = append(session.subjects, s)
	}
	return session, c.Log.Add(record.Session{Session: session.number, Checks: checks, Standard: standard})
}

// OpenGoal announces a goal's checks, and starts their session unless it is open already.
func (c *Collector) OpenGoal(checks []core.Check, source string, open *Session) (*Session, error) {
	for _, check := range checks {
		c.Log.Say("success", check.String())
	}
	if len(checks) > 0 {
		if err := c.Log.Add(record.Checks{Source: source, Checks: checks}); err != nil || open != nil {
			return open, err
		}
	}
	return c.Open(checks, verify.Full)
}

// Collect serves a session until nothing more could change its findings, records them, and comes back.
func (c *Collector) Collect(ctx context.Context, session *Session, here bool) ([]verify.Finding, error) {
	findings, err := c.Conclude(ctx, session, here)
	if err == nil {
		err = c.Viewer.Leave(ctx)
	}
	return findings, err
}

// Conclude is Collect for what may be the end of a run. The robot stays at its last viewpoint until the Viewer's Leave.
// With here, the checks are read from the present pose, and not from their views.
func (c *Collector) Conclude(ctx context.Context, session *Session, here bool) ([]verify.Finding, error) {
	for _, s := range session.subjects {
		if here && !s.sector {
			defer func(view core.View) { s.view = view }(s.view)
			s.view = core.View{}
		}
	}
	err := session.mark(verify.Entry{Mark: verify.Resumed, At: c.Viewer.Now()})
	if err == nil {
		r := &responder{c, session, true}
		err = r.serveAll(ctx, r.next, r.readWhileShifting)
	}
	if err != nil {
		return nil, err
	}
	findings := session.Findings()
	for _, f := range findings {
		c.Log.Say(string(f.Status), fmt.Sprintf("%s (%s)", f.Check, f.Reason))
	}
	return findings, c.Log.Add(record.Findings(findings))
}
