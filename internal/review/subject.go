package review

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"tci/core"
	"tci/perception/lamps"
	"tci/perception/video"
	"tci/planner"
	"tci/verify"
)

// span is an interval in which a check's subject kept one appearance.
type span struct {
	*video.State
	part *video.Part
	// placed is false where the part is the whole view.
	placed bool
}

// spansOf returns the subject's states, in order. Where two surfaces show the subject at once, the better surface is used.
func (r *review) spansOf(ctx context.Context, check core.Check) (spans []span, err error) {
	add := func(part *video.Part, placed bool) {
		known := slices.Clone(spans)
		for _, state := range part.States {
			if !slices.ContainsFunc(known, func(s span) bool { return s.From <= state.From && state.To <= s.To }) {
				spans = append(spans, span{state, part, placed})
			}
		}
	}
	for _, s := range r.Surfaces {
		part, err := r.place(ctx, check, s)
		if err != nil {
			return nil, err
		} else if part != nil {
			add(part, true)
		}
	}
	unread := check.Cue == core.Text && r.Planner.Reading == nil && !slices.ContainsFunc(spans, func(s span) bool { return s.Value != "" })
	if len(spans) == 0 || unread {
		spans = nil
		for _, s := range r.Surfaces {
			add(r.Whole(s), false)
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.From, b.From) })
	return spans, nil
}

// place finds a check's subject on a surface, or returns nil.
func (r *review) place(ctx context.Context, check core.Check, s *video.Surface) (*video.Part, error) {
	found := planner.Find(s.Labels, check.Subject, false)
	// Of several displays, or doubtful ones, "the display" is the only one whose text changes.
	changing := slices.DeleteFunc(slices.Clone(s.Parts), func(p *video.Part) bool {
		read := slices.ContainsFunc(p.States, func(s *video.State) bool { return s.Value != "" })
		return p.Kind != core.KindDisplay || len(p.States) < 2 || !read
	})
	if check.Cue == core.Text && isTheDisplay(check.Subject) && len(changing) == 1 {
		return changing[0], nil
	}
	// A display that bears the subject's name is no lamp.
	if found.Found && (check.Cue != core.Lamp || found.Kind != core.KindDisplay) {
		part, err := s.PartAt(ctx, found.Box)
		return lampOn(part, check), err
	}
	if r.Planner.Pointing == nil {
		return nil, nil
	}
	// The model points in a frame from before anything happened, so that a key which lit cannot bias it.
	at := r.clearBefore(s, 0)
	frame, err := r.frame(at)
	if err != nil {
		return nil, err
	}
	if check.Cue == core.Lamp {
		found, err = r.Planner.Ground(ctx, frame, check.Subject)
	} else {
		found.Box, found.Found, err = r.Planner.PointAt(ctx, frame, check)
	}
	if box := s.OnCanvas(found.Box, at); err == nil && found.Found && box.ShortSide() > 2 {
		part, err := s.PartAt(ctx, box)
		return lampOn(part, check), err
	}
	return nil, err
}

func isTheDisplay(subject string) bool {
	return slices.ContainsFunc([]string{"display", "screen", "readout"}, func(noun string) bool { return core.SameName(subject, noun) })
}

// lampOn returns the small lamp that is set into a key or its rim, if the check is on a lamp and only that lamp
// changes. Otherwise it returns the key.
func lampOn(key *video.Part, check core.Check) *video.Part {
	if check.Cue != core.Lamp || len(key.States) > 1 {
		return key
	}
	for _, p := range key.Surface.Parts {
		rival := func(other *video.Part) bool {
			return other != key && other.Kind.Control() && other.Box.IoU(key.Box) < 0.3 && other.Box.Gap(p.Box) <= 2*key.Box.Gap(p.Box)
		}
		onRim := key.Box.Gap(p.Box) <= key.Box.Rect().Dy()/8 && 3*p.Box.Area() < key.Box.Area()
		own := onRim || p.Box.Inside(key.Box) > 0.8
		if p.Kind == core.KindLamp && len(p.States) > 1 && own && !slices.ContainsFunc(key.Surface.Parts, rival) {
			return p
		}
	}
	return key
}

// box is where the subject is in the frame at a time. It is zero if nothing placed it.
func (s span) box(at time.Duration) core.Box {
	if !s.placed {
		return core.Box{}
	}
	return s.part.Surface.Carry(s.part.Box, at)
}

type printedKey struct {
	state   time.Duration
	subject string
	words   bool
}

// measure is what the history, and the on-board readers, say of a span in one of its frames.
func (r *review) measure(ctx context.Context, check core.Check, s span, at time.Duration) (e core.Evidence, err error) {
	e = core.Evidence{Source: core.SourcePixels, Measured: true, Answer: core.CannotTell}
	switch {
	case check.Cue == core.Text:
		return r.transcribe(ctx, check, s)
	case !s.placed:
	case check.Cue == core.Motion && s.Value == core.Moving:
		e.Answer = core.Moving
	case check.Cue == core.Motion && s.Frames() >= leastFrames:
		e.Answer = core.Still
	case check.Cue == core.Lamp && s.Value == core.Blinking:
		e.Answer, e.Watched = core.Blinking, max(s.To-s.From, time.Millisecond).Seconds()
	case check.Cue == core.Lamp && s.Value != "":
		e.Answer = verify.LampAnswer(check, s.Value)
	case check.Cue == core.Lamp:
		frame, err := r.frame(at)
		if err != nil {
			return e, err
		}
		e.Measured, e.Glow, e.Answer = false, true, verify.LampAnswer(check, lamps.State(frame.Image, s.box(at)))
	}
	return e, nil
}

// transcribe reads each span once. The history has a display's digits, so the label reader is asked only for words, or for a whole view.
func (r *review) transcribe(ctx context.Context, check core.Check, s span) (e core.Evidence, err error) {
	e = core.Evidence{Source: core.SourceLabels, Measured: true, Answer: cmp.Or(s.Value, core.CannotTell)}
	if s.Value == core.Moving {
		e.Answer = core.CannotTell
	}
	hasLetters := func(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }
	wantsWords := slices.ContainsFunc(check.Expect, hasLetters) && !hasLetters(s.Value) || s.part.Kind != core.KindDisplay
	if r.Planner.Labels == nil || s.placed && !wantsWords {
		return e, nil
	}
	key := printedKey{s.From, check.Subject, s.placed}
	if known, ok := r.printed[key]; ok {
		return known, nil
	}
	if s.placed {
		var words string
		words, err = s.part.Words(ctx, s.State, r.Planner.Labels)
		e.Answer = cmp.Or(words, e.Answer)
	} else if frame, failure := r.frame(s.part.Best(s.State, 1)[0]); failure != nil {
		return e, failure
	} else {
		e, _, err = r.Planner.Measure(ctx, frame, check.Subject, core.Box{}, false)
	}
	r.printed[key] = e
	return e, err
}
