package review

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tci/core"
	"tci/perception/video"
	"tci/verify"
)

const (
	// A state counts once this many frames show it, which takes about a quarter of a second.
	leastFrames = 3
	// A check is looked for in at most this many states, since a whole frame takes a second to read.
	mostSpans = 12
)

func (r *review) supports(ctx context.Context, check core.Check, s span) (supports, opposes bool, err error) {
	e, err := r.measure(ctx, check, s, s.part.Best(s.State, 1)[0])
	e.Place = core.Confirmed
	supports = verify.Supports(check, e)
	return supports, !supports && e.Answer != core.CannotTell, err
}

// judgeAtEnd judges one of the goal's checks by its subject's last state. It goes back to an earlier state that met the
// check, if that state ended by itself or the camera only looked away.
func (r *review) judgeAtEnd(ctx context.Context, check core.Check) ([]verify.Finding, error) {
	if check.Cue == core.Brightness || check.Cue == core.Sound {
		return r.judgeRoom(check, 0)
	}
	spans, err := r.spansOf(ctx, check)
	if err != nil {
		return nil, err
	}
	chosen := len(spans) - 1
	// A whole-view state that is very short is a blur or a hand, so the state before it is used.
	for chosen > 0 && !spans[chosen].placed && spans[chosen].Frames() < leastFrames {
		chosen--
	}
	for k := chosen; k >= max(0, len(spans)-mostSpans); k-- {
		supports, opposes, err := r.supports(ctx, check, spans[k])
		if err != nil {
			return nil, err
		}
		if supports {
			chosen = k
			break
		}
		lookedAway := k > 0 && !opposes && spans[k].part != spans[k-1].part
		endedItself := k > 0 && check.Change && check.For == 0 && r.endedByItself(check, spans[k-1], spans[k])
		if !lookedAway && !endedItself {
			break
		}
	}
	if chosen >= 0 && r.litByAnotherKey(spans[chosen]) {
		r.log(spans[chosen].From).Say("doubt", check.Subject+" changed while the finger was on another key")
		chosen = -1
	}
	return r.judgeSpan(ctx, check, spans, chosen)
}

// litByAnotherKey reports whether a key changed during a touch on another key, which no step names. The change may then
// be only the other key's glow.
func (r *review) litByAnotherKey(s span) bool {
	return s.part.Kind == core.KindKey && slices.ContainsFunc(r.touches(), func(a video.Action) bool {
		caused := slices.ContainsFunc(a.Changes, func(c video.Change) bool { return c.After == s.State })
		return caused && a.Key != nil && a.Key.Kind.Control() && a.Key != s.part && (r.last == nil || r.last.Touch != a.Touch)
	})
}

// endedByItself reports whether a state ended in the device's normal course, as a countdown's value does. A state that
// a finger ended was undone or overshot, unless that press was the task's last step, such as Start. A lamp that goes
// out at once was lit only while its key was held.
func (r *review) endedByItself(check core.Check, state, next span) bool {
	const holds, response = 2 * time.Second, 1500 * time.Millisecond
	if check.Cue == core.Text && countsDown(state.Value, next.Value) {
		return true
	}
	if check.Cue == core.Text && r.last != nil && r.last.At() > state.From && r.last.At() <= next.From {
		return !slices.ContainsFunc(r.touches(), func(a video.Action) bool { return a.At() > r.last.At() && a.At() <= next.From })
	}
	return state.To-state.From >= holds && !next.part.Surface.HandIn(state.To-response, max(state.To, next.From))
}

// countsDown reports whether two texts are times, of which the second is a second or two less.
func countsDown(from, to string) bool {
	var a, b [2]int
	_, errA := fmt.Sscanf(from, "%d:%d", &a[0], &a[1])
	_, errB := fmt.Sscanf(to, "%d:%d", &b[0], &b[1])
	less := 60*(a[0]-b[0]) + a[1] - b[1]
	return errA == nil && errB == nil && (less == 1 || less == 2)
}

// judgeStep looks for the state that a step expects, from since on. touches are the step's own, if they were seen, and
// until is the time of the next touch after them.
func (r *review) judgeStep(ctx context.Context, check core.Check, since, until time.Duration, touches []video.Action) error {
	keep := func(findings []verify.Finding, contradicted bool) {
		if contradicted || findings[0].Status == verify.Met {
			r.result.Checks = append(r.result.Checks, findings...)
		}
	}
	if check.Cue == core.Brightness || check.Cue == core.Sound {
		findings, err := r.judgeRoom(check, since)
		keep(findings, false)
		return err
	}
	spans, err := r.spansOf(ctx, check)
	chosen, contradicted, looked := -1, false, 0
	for k := 0; k < len(spans) && err == nil && looked < mostSpans; k++ {
		if spans[k].To <= since {
			continue
		}
		var supports, opposes bool
		supports, opposes, err = r.supports(ctx, check, spans[k])
		looked++
		if supports && spans[k].Frames() >= leastFrames {
			chosen, contradicted = k, false
			break
		}
		// The state must be the step's own doing, or have lasted until its effect was due.
		if len(touches) > 0 && spans[k].From < until && spans[k].Frames() >= leastFrames {
			ended := touches[len(touches)-1].Touch.End
			own := spans[k].Became != "" && spans[k].From > touches[len(touches)-1].At()
			if spans[k].To > ended {
				chosen, contradicted = k, opposes && (own || min(spans[k].To, until) > ended+core.Seconds(check.Within))
			}
		}
	}
	if err != nil {
		return err
	}
	if chosen < 0 {
		r.log(since).Say("not seen", check.String())
		return nil
	}
	findings, err := r.judgeSpan(ctx, check, spans, chosen)
	if err == nil {
		keep(findings, contradicted)
	}
	return err
}

// judgeRoom judges a check on the room's light or on its sound, from a time on.
func (r *review) judgeRoom(check core.Check, since time.Duration) ([]verify.Finding, error) {
	s := r.open(check)
	e := core.Evidence{Source: core.SourcePixels, Measured: true, Answer: core.CannotTell}
	acted, at := since, r.Length
	if touches := r.touches(); len(touches) > 0 {
		acted = max(since, touches[0].At())
	}
	if check.Cue == core.Sound {
		e.Source = core.SourceSound
		if r.Beeps != nil && slices.ContainsFunc(r.Beeps(), func(beep time.Duration) bool { return beep >= acted }) {
			e.Answer = core.Heard
		}
	} else {
		var last video.Relighting
		for _, step := range r.Relightings() {
			if step.After > max(since, last.After) {
				last = step
			}
		}
		if last.Became != "" {
			s.add(core.Evidence{Source: core.SourcePixels, Measured: true, Answer: core.CannotTell, Level: last.Levels[0]}, last.Before, 0)
			acted, at, e.Answer, e.Level = last.Before, last.After, last.Became, last.Levels[1]
		}
	}
	s.mark(verify.Operated, min(acted, at-time.Millisecond))
	s.add(e, at, 0)
	return s.close(at)
}
