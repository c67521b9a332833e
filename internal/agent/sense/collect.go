package sense

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/internal/agent/nav"
	"tci/internal/memory"
	"tci/internal/record"
	"tci/planner"
	"tci/verify"
)

// Viewer supplies frames. Each method that returns false has none to give.
type Viewer interface {
	Now() time.Time
	// Viewpoint is the present one, and ViewpointOf that which Look would give.
	Viewpoint() int
	ViewpointOf(view core.View) int
	// Look takes a frame from a view. If exact, it must be from that very heading.
	Look(ctx context.Context, view core.View, exact bool) (nav.Shot, bool, error)
	// Shift takes a frame from a further viewpoint of a view.
	Shift(ctx context.Context, view core.View, hint Hint) (nav.Shot, bool, error)
	// Film takes the frame that follows the last after a gap, from the same place.
	Film(ctx context.Context, gap time.Duration) (nav.Shot, bool, error)
	// Await waits at a view, and reports whether events ended that.
	Await(ctx context.Context, view core.View, wait nav.Wait) (woke, ok bool, err error)
	BeepedSince(since time.Time) bool
	// Leave ends a round of looking, back where it began.
	Leave(ctx context.Context) error
	// FeedWatchdog announces that the next answer may take some time.
	FeedWatchdog(phase time.Duration)
}

// Hint helps a Viewer to choose a further viewpoint.
type Hint struct {
	Check core.Check
	// Seen is the subject from the view itself. Its box is zero if nothing placed it.
	Seen aim.Sighting
	// Illegible is true of a subject that was placed, and could not be read.
	Illegible bool
	// Used has the viewpoints that need not be visited again.
	Used map[int]bool
}

// Collector serves one run.
type Collector struct {
	Viewer  Viewer
	Planner *planner.Planner
	// Memory is nil where no panels are kept.
	Memory *memory.Visit
	Log    record.Log
	// Clock lets the model read while the Viewer moves. It is nil for a Viewer whose moves take no time.
	Clock core.Clock

	sessions int
	places   map[string]*place
	// declined has a reader's answers of "cannot tell" to blank pictures, which serve every check.
	declined []core.Evidence
}

// place is what all of a run's watches know of where one subject is.
type place struct {
	aim.Hypotheses
	// current is the track that it was last taken to be on.
	current *aim.Track
	// views has the view that it was found from, for each planned one that did not show it.
	views map[core.View]core.View
}

func (c *Collector) place(name string) *place {
	if c.places == nil {
		c.places = map[string]*place{}
	}
	key := core.Spelling(strings.TrimPrefix(strings.ToLower(name), "the "))
	if c.places[key] == nil {
		c.places[key] = &place{views: map[core.View]core.View{}}
	}
	return c.places[key]
}

// Forget drops where things were found, for a robot that has gone to another place.
func (c *Collector) Forget() { c.places = nil }

// Open starts a session.
func (c *Collector) Open(checks []core.Check, standard verify.Standard) (*Watch, error) {
	c.sessions++
	w := &Watch{Checks: checks, number: c.sessions, session: verify.NewSession(checks, standard), log: c.Log}
	for i := range w.session.Len() {
		given := w.session.Case(i)
		s := &subject{
			index: i, check: given.Check, name: given.Subject(), sector: given.Sector,
			seen: map[int]aim.Sighting{}, boxes: map[int]core.Box{}, standings: map[int]core.Place{},
			foundFrom: map[int]bool{}, searched: map[int]bool{},
		}
		s.view = c.plannedView(s)
		w.subjects = append(w.subjects, s)
	}
	return w, c.Log.Add(record.Session{Session: w.number, Checks: checks, Standard: standard})
}

// OpenGoal announces a goal's checks, and starts their session unless it is open already.
func (c *Collector) OpenGoal(checks []core.Check, source string, open *Watch) (*Watch, error) {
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

// No verification needs nearly this many requests. The limit ends one whose subject never comes to rest.
const maxRequests = 2000

// Collect serves a session until nothing more could change its findings, records them, and comes back.
func (c *Collector) Collect(ctx context.Context, w *Watch, here bool) ([]verify.Finding, error) {
	findings, err := c.Conclude(ctx, w, here)
	if err == nil {
		err = c.Viewer.Leave(ctx)
	}
	return findings, err
}

// Conclude is Collect for what may be the end of a run. The robot stays at its last viewpoint until the Viewer's Leave.
// With here, the checks are read from the present pose, and not from their views.
func (c *Collector) Conclude(ctx context.Context, w *Watch, here bool) ([]verify.Finding, error) {
	for _, s := range w.subjects {
		if here && !s.sector {
			defer func(view core.View) { s.view = view }(s.view)
			s.view = core.View{}
		}
	}
	err := w.mark(verify.Entry{Mark: verify.Resumed, At: c.Viewer.Now()})
	if err == nil {
		r := &reading{c, w, true}
		err = r.serveAll(ctx, r.next, r.readWhileShifting)
	}
	if err != nil {
		return nil, err
	}
	findings := w.Findings()
	for _, f := range findings {
		c.Log.Say(string(f.Status), fmt.Sprintf("%s (%s)", f.Check, f.Reason))
	}
	return findings, c.Log.Add(record.Findings(findings))
}

func (r *reading) next() verify.Request {
	return r.session.Next(r.Viewer.Now(), r.Planner.Reading != nil)
}

// serveAll serves requests until there are none. overlap may serve a request for the model beside a move, and reports whether it did.
func (r *reading) serveAll(ctx context.Context, next func() verify.Request, overlap func(context.Context) (bool, error)) (err error) {
	for range maxRequests {
		for _, s := range r.subjects {
			r.session.SetView(s.index, s.view)
		}
		request, served := next(), false
		if request.Need == verify.Nothing {
			break
		}
		if request.Need.AsksModel() && r.Clock != nil {
			served, err = overlap(ctx)
		}
		if !served && err == nil {
			r.Viewer.FeedWatchdog(2 * r.Planner.Timeout())
			err = r.serve(ctx, request)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reading) subjectsOf(request verify.Request) []*subject {
	return core.Map(request.Indexes, func(i int) *subject { return r.subjects[i] })
}

// reading is a collector at work on one watch.
type reading struct {
	*Collector
	*Watch
	// aided is true if a model may be asked.
	aided bool
}

func (r *reading) serve(ctx context.Context, request verify.Request) error {
	group := r.subjectsOf(request)
	lead := group[0]
	switch request.Need {
	case verify.Read:
		return r.read(ctx, lead)
	case verify.ReadNegated:
		return r.readNegated(ctx, lead)
	case verify.ReadBlank:
		return r.readBlank(ctx, lead)
	case verify.Recall:
		return r.recall(ctx, lead)
	case verify.Move:
		return r.shift(ctx, group)
	case verify.Wait:
		return r.await(ctx, group, request.Until)
	case verify.Watch:
		if lead.latest.Viewpoint == r.Viewer.Viewpoint() {
			return r.watchLamps(ctx, slices.DeleteFunc(group, func(s *subject) bool { return s.latest.Viewpoint != lead.latest.Viewpoint }))
		}
	}
	return r.look(ctx, group, lead.view)
}

// look measures some subjects from a view.
func (r *reading) look(ctx context.Context, group []*subject, view core.View) error {
	shot, ok, err := r.Viewer.Look(ctx, view, group[0].sector)
	if err == nil && !ok {
		return r.markAll(group, verify.Ended)
	}
	if err != nil {
		return err
	}
	return r.measureAll(ctx, group, shot)
}

func (r *reading) markAll(group []*subject, mark verify.Mark) error {
	for _, s := range group {
		if err := r.mark(verify.Entry{Index: s.index, Mark: mark}); err != nil {
			return err
		}
	}
	return nil
}

// shift searches for a subject that its view has never shown, and otherwise goes to a further viewpoint.
func (r *reading) shift(ctx context.Context, group []*subject) error {
	lead := group[0]
	home := r.Viewer.ViewpointOf(lead.view)
	if !lead.foundFrom[home] && !lead.sector {
		for _, view := range nav.Search(lead.check) {
			if there := r.Viewer.ViewpointOf(view); there != home && !lead.searched[there] {
				lead.searched[there] = true
				return r.search(ctx, lead, view)
			}
		}
	}
	hint := r.hintFor(lead)
	hint.Illegible = hint.Seen.Box != core.Box{} && r.session.Case(lead.index).Latest().Answer == core.CannotTell
	shot, ok, err := r.Viewer.Shift(ctx, lead.view, hint)
	if err == nil && !ok {
		return r.markAll(group[:1], verify.Exhausted)
	}
	if err != nil {
		return err
	}
	return r.measureAll(ctx, group, shot)
}

func (r *reading) hintFor(s *subject) Hint {
	hint := Hint{Check: s.check, Seen: s.seen[r.Viewer.ViewpointOf(s.view)], Used: map[int]bool{}}
	for _, e := range r.session.Case(s.index).Stretch() {
		hint.Used[e.Viewpoint] = true
	}
	return hint
}

func (r *reading) search(ctx context.Context, s *subject, view core.View) error {
	r.Log.Say("recover", s.name+" is not in view, so it is looked for")
	shot, ok, err := r.Viewer.Look(ctx, view, true)
	if err != nil || !ok {
		return err
	}
	if err = r.measure(ctx, s, shot); err == nil && s.latest.Box == (core.Box{}) && !s.foundFrom[shot.Viewpoint] && r.Planner.Pointing == nil {
		err = r.readIfAble(ctx, s)
	}
	if s.foundFrom[shot.Viewpoint] {
		r.place(s.name).views[s.check.View], s.view = view, view
	}
	return err
}

// await sleeps until something happens to a subject or in the room, or else until a time. No model is asked meanwhile.
func (r *reading) await(ctx context.Context, group []*subject, until time.Time) error {
	// A subject that keeps changing is read about this often before its deadline.
	const readings, leastGap = 3, 2 * time.Second
	lead, now := group[0], r.Viewer.Now()
	home := r.Viewer.ViewpointOf(lead.view)
	wait := nav.Wait{Frame: lead.seen[home].Frame, Regions: map[string]core.Box{}, Deadline: until, Restless: lead.restless}
	wait.Reread = now.Add(max(leastGap, until.Sub(r.acted)/readings))
	for _, s := range group {
		if seen := s.seen[home]; seen.Image != nil && seen.Image == wait.Frame.Image && s.check.Cue != core.Brightness && s.check.Cue != core.Sound {
			if wait.Regions[s.check.String()] = planner.CropOf(s.check, seen.Box, seen.Frame); seen.Box == (core.Box{}) {
				wait.Regions[s.check.String()] = core.BoxOf(seen.Image.Rect)
			}
		}
	}
	if left := until.Sub(now); left > 0 {
		r.Log.Say("wait", fmt.Sprintf("up to %s", left.Round(time.Second)))
	}
	woke, ok, err := r.Viewer.Await(ctx, lead.view, wait)
	if err != nil {
		return err
	}
	if !ok {
		return r.markAll(group, verify.Ended)
	}
	lead.restless = lead.restless || woke
	return r.mark(verify.Entry{Mark: verify.Resumed, At: r.Viewer.Now()})
}
