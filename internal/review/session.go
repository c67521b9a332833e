package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"tci/core"
	"tci/internal/record"
	"tci/perception/video"
	"tci/planner"
	"tci/verify"
)

// session judges one check. All its evidence goes into the record too, so a replay of the record gives the same
// verdict. It keeps its first error, and does nothing after that.
type session struct {
	*review
	judge  *verify.Session
	check  core.Check
	number int
	err    error
	// viewpoints has one frame from each viewpoint so far.
	viewpoints []spanFrame
}

// spanFrame is a frame that shows a span.
type spanFrame struct {
	span
	at time.Duration
}

func (r *review) open(check core.Check) *session {
	r.sessions++
	s := &session{review: r, judge: verify.NewSession([]core.Check{check}, verify.Full), check: check, number: r.sessions}
	s.err = r.log(0).Add(record.Session{Session: s.number, Checks: []core.Check{check}, Standard: verify.Full})
	return s
}

func (s *session) mark(mark verify.Mark, at time.Duration) {
	entry := verify.Entry{Mark: mark, At: s.Start.Add(at)}
	s.judge.Append(entry)
	s.err = cmp.Or(s.err, s.log(at).Add(record.Mark{Session: s.number, Entry: entry}))
}

func (s *session) add(e core.Evidence, at time.Duration, viewpoint int) {
	if s.err != nil {
		return
	}
	e.Viewpoint = viewpoint
	if !e.Blank {
		var frame core.Frame
		if frame, s.err = s.frame(at); s.err != nil {
			return
		}
		e.Captured = frame.Captured
		e.Frame, s.err = s.Store.Frame(frame, e.Crop)
	}
	if !e.Measured && !e.Glow && !e.Blank && e.Turned == "" {
		s.log(at).Say("read", fmt.Sprintf("%s: %q", e.Source, e.Answer))
	} else if e.Answer != core.CannotTell && (e.Measured || e.Glow) {
		s.Planner.Credit(e.Source)
	}
	s.judge.Append(verify.Entry{Evidence: &e})
	s.err = cmp.Or(s.err, s.log(at).Add(record.Evidence{Session: s.number, Check: s.check.String(), Evidence: e}))
}

func (s *session) close(at time.Duration) ([]verify.Finding, error) {
	findings := s.judge.Findings()
	for i, f := range findings {
		findings[i].Session = s.number
		s.log(at).Say(string(f.Status), fmt.Sprintf("%s (%s)", f.Check, f.Reason))
	}
	return findings, cmp.Or(s.err, s.log(at).Add(record.Findings(findings)))
}

func (s *session) viewpoint(f spanFrame) int {
	i := slices.IndexFunc(s.viewpoints, func(known spanFrame) bool {
		return known.part.Surface == f.part.Surface && !f.part.Surface.Apart(known.at, f.at)
	})
	if i < 0 {
		i, s.viewpoints = len(s.viewpoints), append(s.viewpoints, f)
	}
	return i
}

// note adds evidence about a frame.
func (s *session) note(e core.Evidence, f spanFrame, err error) {
	s.err = cmp.Or(s.err, err)
	if f.placed {
		e.Place, e.Crop = core.Confirmed, cmp.Or(e.Crop, f.box(f.at))
	}
	s.add(e, f.at, s.viewpoint(f))
}

// measureFrame adds the on-board answer about a frame, and reports whether there was one.
func (s *session) measureFrame(ctx context.Context, f spanFrame) bool {
	e, err := s.measure(ctx, s.check, f.span, f.at)
	s.note(e, f, err)
	return e.Answer != core.CannotTell && !e.Glow
}

// ask has the model read a frame, cropped to the subject. If negated, it asks the last question again in negated form.
func (s *session) ask(ctx context.Context, f spanFrame, negated bool) {
	frame, err := s.frame(f.at)
	e := s.judge.Case(0).LastReading()
	switch {
	case err != nil || s.err != nil:
	case negated:
		e.Turned, err = s.Planner.AskNegated(ctx, frame, s.check, e)
	default:
		e, err = s.Planner.Read(ctx, frame, s.check, planner.CropOf(s.check, f.box(f.at), frame))
	}
	s.note(e, f, err)
}

// judgeSpan gives the judge a baseline and then the chosen span, which stands for the outcome. chosen is -1 if there is none.
func (r *review) judgeSpan(ctx context.Context, check core.Check, spans []span, chosen int) ([]verify.Finding, error) {
	s := r.open(check)
	if chosen < 0 {
		s.mark(verify.Operated, 0)
		return s.close(r.Length)
	}
	outcome := spans[chosen]
	supports, _, err := r.supports(ctx, check, outcome)
	if err != nil {
		return nil, err
	}
	// The baseline is the first state and the state before the outcome. An outcome that held from the start is its own baseline.
	baseline := []spanFrame{{outcome, outcome.From}}
	if chosen > 0 {
		baseline = nil
		for _, before := range slices.Compact([]span{spans[0], spans[r.spanBefore(ctx, check, spans, chosen)]}) {
			baseline = append(baseline, spanFrame{before, before.part.Best(before.State, 1)[0]})
		}
	}
	last := baseline[len(baseline)-1]
	for _, before := range baseline {
		if !s.measureFrame(ctx, before) && r.Planner.Reading != nil {
			s.ask(ctx, before, false)
		}
	}
	// The check's deadline counts from the last touch.
	acted := max(last.at, outcome.From-time.Millisecond)
	for _, a := range r.touches() {
		if !supports && a.At() < outcome.To && (r.Planner.Reading == nil || a.Touch.End < outcome.To) {
			acted = max(acted, a.Touch.End)
		}
	}
	s.mark(verify.Operated, acted)
	if outcome.Frames() >= leastFrames && outcome.To > acted {
		s.showOutcome(ctx, outcome, last, acted)
	}
	return s.close(outcome.To)
}

// spanBefore returns the last span before the outcome had its value. Whole-view spans are cut at every action, so
// several in a row may have the same value.
func (r *review) spanBefore(ctx context.Context, check core.Check, spans []span, chosen int) int {
	k := chosen - 1
	for ; k > max(0, chosen-mostSpans) && (spans[k].part != spans[k+1].part || !spans[k].placed); k-- {
		// An error here comes again when the span is read for the baseline.
		if _, opposes, err := r.supports(ctx, check, spans[k]); opposes || err != nil {
			break
		}
	}
	return k
}

// showOutcome shows the judge a few frames of the outcome, from separate viewpoints, and asks the questions that the
// judge requests.
func (s *session) showOutcome(ctx context.Context, outcome span, before spanFrame, acted time.Duration) {
	const mostViewpoints = 3
	var frames []spanFrame
	for _, at := range outcome.part.Best(outcome.State, outcome.Frames()) {
		near := func(other spanFrame) bool { return !outcome.part.Surface.Apart(other.at, at) }
		if at > acted && len(frames) < mostViewpoints && !slices.ContainsFunc(frames, near) {
			frames = append(frames, spanFrame{outcome, at})
		}
	}
	frames = append(frames, spanFrame{outcome, outcome.To})
	slices.SortFunc(frames, func(a, b spanFrame) int { return cmp.Compare(a.at, b.at) })
	for _, f := range slices.Compact(frames) {
		s.compare(f, before)
		s.measureFrame(ctx, f)
		if s.check.Cue == core.Lamp && f.placed && f.Value != core.Blinking && f.Value != core.Moving {
			s.note(core.Evidence{Source: core.SourcePixels, Measured: true, Answer: core.Steady, Watched: (f.To - f.From).Seconds()}, f, nil)
		}
		s.serve(ctx, f)
		if s.judge.Findings()[0].Status == verify.Met {
			return
		}
	}
}

// compare adds evidence of how a part changed since the baseline, if both frames belong to the same tracked part.
func (s *session) compare(f, before spanFrame) {
	if !f.placed || f.part != before.part {
		return
	}
	e := core.Evidence{Source: core.SourcePixels, Measured: true, Compared: f.Became, Since: s.Start.Add(before.at)}
	if f.State == before.State {
		e.Compared = core.Same
	} else if f.Value == core.Moving {
		e.Compared = core.Moving
	}
	e.Compared = cmp.Or(e.Compared, video.Changed)
	e.Answer = verify.LampAnswer(s.check, e.Compared)
	s.note(e, f, nil)
}

// serve answers the judge's requests about the frame at hand.
func (s *session) serve(ctx context.Context, f spanFrame) {
	const mostRequests = 12
	for n := 0; n < mostRequests && s.err == nil && s.Planner.Reading != nil; n++ {
		need := s.judge.Next(s.Start.Add(f.at), true).Need
		// A live run would wait before it asked again. A video has no more to give than these frames.
		if n == 0 && need > verify.ReadBlank && s.judge.Findings()[0].Status == verify.Open {
			need = verify.Read
		}
		switch need {
		case verify.Read, verify.ReadNegated:
			s.ask(ctx, f, need == verify.ReadNegated)
		case verify.ReadBlank:
			var e core.Evidence
			e, s.err = s.Planner.ReadBlank(ctx, s.check)
			s.add(e, f.at, 0)
		default:
			return
		}
	}
}
