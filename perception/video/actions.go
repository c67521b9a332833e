package video

import (
	"cmp"
	"math"
	"slices"
	"time"

	"tci/core"
	"tci/perception/internal/plane"
)

// Change is a part's transition from one state to the next.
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

// partUnder returns the part that a fingertip is on, allowing for the finger's breadth, or nil.
func (s *Surface) partUnder(t Touch) (key *Part) {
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
		return s.partUnder(Touch{Point: t.Rivals[0], Rivals: t.Rivals[1:]})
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

// repeats reports whether a known action, from an overlapping surface, is the same as this one.
func (a Action) repeats(known Action) bool {
	if len(a.Changes) == 0 {
		return known.Touch != nil && known.Touch.Start <= a.Touch.End && a.Touch.Start <= known.Touch.End
	}
	own := a.Changes[0]
	return slices.ContainsFunc(known.Changes, func(c Change) bool {
		here, there := a.Surface.Carry(own.Part.Box, c.After.From), known.Surface.Carry(c.Part.Box, c.After.From)
		return own.Before.To <= c.After.From && c.Before.To <= own.After.From && here.Overlaps(there)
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
		// If the display changes again while the finger stays on its key, the key was pressed again.
		again := Action{Surface: s, Touch: &Touch{Start: c.Before.To, End: a.Touch.End, Point: a.Touch.Point}, Key: a.Key, Changes: []Change{c}}
		a.Touch.End, actions = c.Before.To, append(actions, again)
	}
	for i := range actions {
		actions[i].correctKey()
	}
	return core.Filter(actions, func(a Action) bool { return len(a.Changes) > 0 || a.isBrief() })
}

// presses returns an action for each touch. Touches that follow each other quickly on one key are joined.
func (s *Surface) presses() (actions []Action) {
	const lifted = 350 * time.Millisecond
	for _, t := range s.Touches {
		key := s.partUnder(t)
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
		// A finger may also pause on its way in and out. A touch on the changed part scores most, then one on any key, then
		// one that lasts until the change.
		score := 1
		if a.Touch.End+early >= c.Before.To {
			score++
		} else if a.changes(c.Part) {
			continue
		}
		if a.Key == c.Part {
			score += 4
		} else if a.Key != nil {
			score += 2
		}
		if score > most || score == most && a.Touch.Start < c.After.From {
			best, most = i, score
		}
	}
	return best
}

// correctKey makes a key that changed under the hand the action's key, since the fingertip may have been located a little off.
func (a *Action) correctKey() {
	for _, c := range a.Changes {
		s, box := a.Surface, c.Part.Box.Rect()
		hidden := false
		for i := s.clip.index(c.Before.To); i < s.clip.index(c.After.From); i++ {
			hidden = hidden || s.covered(i, box) > 0.25
		}
		// With no fingertip to go by, only a key that was covered briefly was pressed.
		brief := a.Touch != nil || c.Part.Kind != core.KindKnob && c.After.From-c.Before.To < 2*time.Second
		if c.Part.Kind.Control() && hidden && brief && (a.Key == nil || !a.changes(a.Key)) {
			a.Key = c.Part
			if a.Touch == nil {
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
