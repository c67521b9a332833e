package video

import (
	"cmp"
	"math"
	"slices"
	"time"

	"tci/core"
	"tci/perception/internal/plane"
)

// Change is a part going from one state to the next.
type Change struct {
	Part          *Part
	Before, After *State
	// At is the best guess at its time. It came after Before.To, and by After.From.
	At time.Duration
}

// Action is a touch with the changes that followed it. A change that no touch accounts for is an action too.
type Action struct {
	Surface *Surface
	// Touch is nil if no finger was seen to act.
	Touch *Touch
	// Key is what was touched, or nil if that cannot be told.
	Key     *Part
	Changes []Change
}

// At is when the action began.
func (a Action) At() time.Duration {
	if a.Touch != nil {
		return a.Touch.Start
	}
	return a.Changes[0].At
}

// under returns the part that a fingertip is on, allowing for its breadth, or nil.
func (s *Surface) under(t Touch) (key *Part) {
	nearest := math.Inf(1)
	for _, p := range s.Parts {
		box := p.Box.Rect()
		slack := max(min(box.Dx(), box.Dy())/4, 2*cell)
		distance := plane.Centre(box).To(pointOf(t.Point))
		if !p.Kind.Control() {
			distance += float64(slack)
		}
		mayBeAKey := p.Kind != core.KindDisplay && (p.Kind != "" || !p.proposed)
		if mayBeAKey && pointOf(t.Point).In(box.Inset(-slack)) && distance < nearest {
			key, nearest = p, distance
		}
	}
	if key == nil && len(t.Rivals) > 0 {
		return s.under(Touch{Point: t.Rivals[0], Rivals: t.Rivals[1:]})
	}
	return key
}

func (h *History) findActions() {
	for _, s := range h.Surfaces {
		known := slices.Clone(h.Actions)
		for _, a := range s.actions() {
			if !slices.ContainsFunc(known, a.repeats) {
				h.Actions = append(h.Actions, a)
			}
		}
	}
	slices.SortStableFunc(h.Actions, func(a, b Action) int { return cmp.Compare(a.At(), b.At()) })
}

// repeats reports whether another surface, which overlaps this one, has told of the action already.
func (a Action) repeats(known Action) bool {
	if len(a.Changes) == 0 {
		return known.Touch != nil && known.Touch.Start <= a.Touch.End && a.Touch.Start <= known.Touch.End
	}
	own := a.Changes[0]
	return slices.ContainsFunc(known.Changes, func(c Change) bool {
		here, there := a.Surface.Carry(own.Part.Box, c.After.From), known.Surface.Carry(c.Part.Box, c.After.From)
		return own.Before.To <= c.After.From && c.Before.To <= own.After.From && here.Rect().Overlaps(there.Rect())
	})
}

func (s *Surface) actions() []Action {
	const together = 250 * time.Millisecond
	actions := s.presses()
	var changes []Change
	for _, p := range s.Parts {
		for n := 1; n < len(p.States); n++ {
			before, after := p.States[n-1], p.States[n]
			changes = append(changes, Change{p, before, after, (max(before.To, after.From-2*time.Second) + after.From) / 2})
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.After.From, b.After.From) })
	for _, c := range changes {
		i := causeOf(c, actions)
		if i < 0 {
			i = slices.IndexFunc(actions, func(a Action) bool { return a.Touch == nil && (a.At()-c.At).Abs() < together && !a.changes(c.Part) })
		}
		if i < 0 {
			actions = append(actions, Action{Surface: s, Changes: []Change{c}})
			continue
		}
		a := &actions[i]
		if a.Touch != nil && c.After.From-c.Before.To > together {
			// The finger hid the moment itself, so the middle of the touch stands for it.
			c.At = min(max((max(a.Touch.Start, a.Touch.End-time.Second/2)+a.Touch.End)/2, c.Before.To), c.After.From)
		}
		if !a.changes(c.Part) {
			a.Changes = append(a.Changes, c)
			continue
		}
		// A finger that stays on its key, while the display steps on, has pressed it again.
		again := Action{Surface: s, Touch: &Touch{Start: c.Before.To, End: a.Touch.End, Point: a.Touch.Point}, Key: a.Key, Changes: []Change{c}}
		a.Touch.End, actions = c.Before.To, append(actions, again)
	}
	for i := range actions {
		actions[i].settleKey()
	}
	return filter(actions, func(a Action) bool { return len(a.Changes) > 0 || a.isBrief() })
}

// presses has each touch, with those that follow each other on one key joined.
func (s *Surface) presses() (actions []Action) {
	const lifted = 350 * time.Millisecond
	for _, t := range s.Touches {
		key := s.under(t)
		if n := len(actions) - 1; n >= 0 && key != nil && actions[n].Key == key && t.Start-actions[n].Touch.End < lifted {
			actions[n].Touch.End = t.End
			continue
		}
		actions = append(actions, Action{Surface: s, Touch: &t, Key: key})
	}
	return actions
}

func (a Action) changes(p *Part) bool {
	return slices.ContainsFunc(a.Changes, func(c Change) bool { return c.Part == p })
}

// causeOf returns the index of the touch that best accounts for a change, or -1.
func causeOf(c Change, actions []Action) int {
	const early, response = 100 * time.Millisecond, 800 * time.Millisecond
	best, most := -1, 0
	for i, a := range actions {
		if a.Touch == nil || a.Touch.Start > c.After.From+early || a.Touch.End+response < c.Before.To {
			continue
		}
		// A finger may rest on its way in and out. The rest that is on the part counts most, then one on a key, then one in good time.
		worth := 1
		if a.Touch.End+early >= c.Before.To {
			worth++
		} else if a.changes(c.Part) {
			continue
		}
		if a.Key == c.Part {
			worth += 4
		} else if a.Key != nil {
			worth += 2
		}
		if worth > most || worth == most && a.Touch.Start < c.After.From {
			best, most = i, worth
		}
	}
	return best
}

// settleKey trusts a key that lit under the hand over the fingertip, which may be found a little off.
func (a *Action) settleKey() {
	for _, c := range a.Changes {
		s, box := a.Surface, c.Part.Box.Rect()
		hidden := false
		for i := s.clip.index(c.Before.To); i < s.clip.index(c.After.From); i++ {
			hidden = hidden || s.covered(i, box) > 0.25
		}
		// With no fingertip to go by, only a key that was covered briefly was pressed.
		brief := a.Touch != nil || c.Part.Kind != core.KindKnob && c.After.From-c.Before.To < 2*time.Second
		if c.Part.Kind.Control() && hidden && brief && (a.Key == nil || !a.changes(a.Key)) {
			if a.Key = c.Part; a.Touch == nil {
				a.Touch = &Touch{Start: c.At, End: c.At, Point: c.Part.Box.Centre()}
			}
		}
	}
}

// isBrief is true of a finger that covers a key, and leaves it again. One that only stays in view has done nothing.
func (a Action) isBrief() bool {
	const longest = 4 * time.Second
	if a.Key == nil || a.Touch.End-a.Touch.Start > longest || len(a.Key.States) == 0 {
		return false
	}
	return a.Key.States[0].From < a.Touch.Start || a.Key.States[len(a.Key.States)-1].To > a.Touch.End
}
