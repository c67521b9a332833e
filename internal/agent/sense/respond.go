package sense

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tci/core"
	"tci/internal/agent/nav"
	"tci/planner"
	"tci/verify"
)

// responder serves the requests of one session.
type responder struct {
	*Collector
	*Session
	// aided is true if a model may be asked.
	aided bool
}

func (r *responder) next() verify.Request {
	return r.judge.Next(r.Viewer.Now(), r.Planner.Reading != nil)
}

// No verification needs nearly this many requests. The limit ends a verification whose subject never comes to rest.
const maxRequests = 2000

// serveAll serves requests until there are none. overlap may serve a request for the model beside a move, and reports whether it did.
func (r *responder) serveAll(ctx context.Context, next func() verify.Request, overlap func(context.Context) (bool, error)) (err error) {
	for range maxRequests {
		for _, s := range r.subjects {
			r.judge.SetView(s.index, s.view)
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

func (r *responder) subjectsOf(request verify.Request) []*subject {
	return core.Map(request.Indexes, func(i int) *subject { return r.subjects[i] })
}

func (r *responder) serve(ctx context.Context, request verify.Request) error {
	group := r.subjectsOf(request)
	first := group[0]
	switch request.Need {
	case verify.Read:
		return r.read(ctx, first)
	case verify.ReadNegated:
		return r.readNegated(ctx, first)
	case verify.ReadBlank:
		return r.readBlank(ctx, first)
	case verify.Recall:
		return r.recall(ctx, first)
	case verify.Move:
		return r.shift(ctx, group)
	case verify.Wait:
		return r.await(ctx, group, request.Until)
	case verify.Watch:
		if first.latest.Viewpoint == r.Viewer.Viewpoint() {
			return r.watchLamps(ctx, slices.DeleteFunc(group, func(s *subject) bool { return s.latest.Viewpoint != first.latest.Viewpoint }))
		}
	}
	return r.look(ctx, group, first.view)
}

// look measures some subjects from a view.
func (r *responder) look(ctx context.Context, group []*subject, view core.View) error {
	shot, ok, err := r.Viewer.Look(ctx, view, group[0].sector)
	if err == nil && !ok {
		return r.markAll(group, verify.Ended)
	}
	if err != nil {
		return err
	}
	return r.measureAll(ctx, group, shot)
}

func (r *responder) markAll(group []*subject, mark verify.Mark) error {
	for _, s := range group {
		if err := r.mark(verify.Entry{Index: s.index, Mark: mark}); err != nil {
			return err
		}
	}
	return nil
}

// await sleeps until something happens to a subject or in the room, or else until a time. No model is asked meanwhile.
func (r *responder) await(ctx context.Context, group []*subject, until time.Time) error {
	// A subject that keeps changing is read about this often before its deadline.
	const readings, leastGap = 3, 2 * time.Second
	first, now := group[0], r.Viewer.Now()
	home := r.Viewer.ViewpointOf(first.view)
	wait := nav.Wait{Frame: first.seen[home].Frame, Regions: map[string]core.Box{}, Deadline: until, Restless: first.restless}
	wait.Reread = now.Add(max(leastGap, until.Sub(r.acted)/readings))
	for _, s := range group {
		seen := s.seen[home]
		if seen.Image == nil || seen.Image != wait.Frame.Image || !s.check.Visible() {
			continue
		}
		region := planner.CropOf(s.check, seen.Box, seen.Frame)
		if seen.Box == (core.Box{}) {
			region = seen.Bounds()
		}
		wait.Regions[s.check.String()] = region
	}
	if left := until.Sub(now); left > 0 {
		r.Log.Say("wait", fmt.Sprintf("up to %s", left.Round(time.Second)))
	}
	woke, ok, err := r.Viewer.Await(ctx, first.view, wait)
	if err != nil {
		return err
	}
	if !ok {
		return r.markAll(group, verify.Ended)
	}
	first.restless = first.restless || woke
	return r.mark(verify.Entry{Mark: verify.Resumed, At: r.Viewer.Now()})
}
