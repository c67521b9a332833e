package video

import (
	"context"
	"image"
	"slices"
	"time"

	"tci/core"
)

// Part is a key, a lamp or a display, or any other place on a surface.
type Part struct {
	Surface *Surface
	Box     core.Box
	// Kind is empty for an area that was found only because it changed, and that is no lamp or display.
	Kind core.LabelKind
	// Name is what is printed on it or beside it, or is empty.
	Name string
	// States are in order. There are none if it was never seen clearly.
	States []*State

	// proposed is true of a part that the label reader did not find.
	proposed bool
}

// State is an interval in which a part kept one appearance.
type State struct {
	// It was first seen so at From, and last at To. The part may have been hidden meanwhile.
	From, To time.Duration
	// Value is Lit, Unlit, core.Blinking, core.Moving or a display's text. It is empty where that is not known.
	Value string
	// Became is Lit, Unlit or Changed, and empty for a part's first state.
	Became string

	// frames are the samples that show it.
	frames []int
	change difference
	// first is the clearest patch soon after the state began, when a lamp is at full strength. last is the latest patch.
	first, last *patch
}

// Frames counts those that show the state.
func (s *State) Frames() int { return len(s.frames) }

// Best returns the times of up to n frames that show a state, the clearest first.
func (p *Part) Best(state *State, n int) []time.Duration {
	return core.Map(p.Surface.clearest(state.frames, p.surroundings(), n), p.Surface.at)
}

func (p *Part) surroundings() image.Rectangle {
	box := p.Box.Rect()
	return box.Inset(-min(box.Dx(), box.Dy()) / 3)
}

// face takes in a key's rim, which is often what lights, and which the detector's box may cut off.
func (p *Part) face() image.Rectangle {
	box := p.Box.Rect()
	if p.Kind == core.KindKey {
		return box.Inset(-min(box.Dx(), box.Dy()) / 8)
	}
	return box
}

// stateTracker divides a part's series of patches into states.
type stateTracker struct {
	*Part
	// reference is the patch that stands for the present state. It is renewed only now and then, so that it follows the
	// viewpoint but not a lamp's slow fade.
	reference *patch
	// pending are the latest patches that differ from the reference and match each other.
	pending []*patch
	// unsettled are the samples since the last stable one, each of which differed from the one before.
	unsettled []int
}

func (f *stateTracker) see(p *patch) {
	const longestIntrusion, settling, moving, blurred = 2 * time.Second, 600 * time.Millisecond, 6, 0.55
	s := f.Surface
	if f.reference == nil {
		f.begin(&State{}, p)
		return
	}
	present := f.States[len(f.States)-1]
	change := compare(f.reference, p)
	if present.Value != core.Moving && change.none() {
		present.To, present.frames, f.pending, f.unsettled = s.at(p.index), append(present.frames, p.index), nil, nil
		if f.renews(p) {
			f.reference, present.last = p, p
		}
		if s.at(p.index)-present.From < settling && s.clarity(p.index, f.surroundings()) > 0.9*s.clarity(present.first.index, f.surroundings()) {
			present.first = p
		}
		return
	}
	if p.sharpness < blurred*f.reference.sharpness {
		return
	}
	if len(f.pending) > 0 && !compare(f.pending[len(f.pending)-1], p).none() {
		f.unsettled, f.pending = append(f.unsettled, f.pending[0].index), nil
	}
	if f.pending = append(f.pending, p); len(f.pending) > 3 {
		f.pending = slices.Delete(f.pending, 1, 2)
	}
	switch handNear := s.covered(p.index, f.surroundings()) > 0; {
	case present.Value == core.Moving && len(f.pending) < 3:
		present.To, present.frames = s.at(p.index), append(present.frames, p.index)
	case handNear && len(f.pending) < 3:
		f.unsettled = nil
	case len(f.unsettled) >= moving && present.Value != core.Moving && !change.intrudes:
		f.States = append(f.States, &State{
			From: s.at(f.unsettled[0]), To: s.at(p.index), Value: core.Moving, Became: Changed, frames: f.unsettled, first: p, last: p,
		})
		f.unsettled = nil
	case len(f.pending) < 2:
	// A first state that lasted only one frame was a blur or a finger.
	case len(f.States) == 1 && len(present.frames) < 2:
		f.States = nil
		f.begin(&State{}, f.pending...)
	case !change.intrudes || present.Value == core.Moving:
		f.begin(&State{Became: change.kind(), change: change}, f.pending...)
	// A change that reaches in from outside and stays, with no hand near, belongs to something larger than the part.
	case !handNear && s.at(p.index)-s.at(f.pending[0].index) > longestIntrusion:
		f.begin(&State{Became: Changed, change: change}, f.pending...)
	}
}

// renews reports whether a matching patch should become the reference. A patch with a finger in its ring must not,
// since the finger's arrival would then go unnoticed.
func (f *stateTracker) renews(p *patch) bool {
	const renewal, clean = 500 * time.Millisecond, 0.05
	s := f.Surface
	age, handicap := s.at(p.index)-s.at(f.reference.index), 0.75
	if age < renewal {
		handicap = 1.3
	}
	clearer := s.clarity(p.index, f.surroundings()) > handicap*s.clarity(f.reference.index, f.surroundings())
	return age >= 4*renewal || clearer && ringChange(f.reference, p, f.reference.picture, p.picture) < clean
}

func (f *stateTracker) begin(state *State, patches ...*patch) {
	for _, p := range patches {
		state.frames = append(state.frames, p.index)
	}
	f.reference = patches[len(patches)-1]
	state.first, state.last = f.reference, f.reference
	state.From, state.To = f.Surface.at(patches[0].index), f.Surface.at(f.reference.index)
	f.States, f.pending, f.unsettled = append(f.States, state), nil, nil
}

// follow gives some parts their states.
func (s *Surface) follow(ctx context.Context, parts []*Part) error {
	trackers := make([]stateTracker, len(parts))
	for n, p := range parts {
		trackers[n].Part = p
	}
	return pipeline(ctx, s.sharp(), func(i int) ([]*patch, error) {
		v, err := s.onCanvas(i)
		patches := make([]*patch, len(parts))
		for n := 0; n < len(parts) && err == nil; n++ {
			patches[n] = s.patchOf(i, v, parts[n].face())
		}
		return patches, err
	}, func(_ int, patches []*patch) {
		for n, p := range patches {
			if p != nil {
				trackers[n].see(p)
			}
		}
	})
}

// PartAt returns the part that has a box of the canvas, or else follows that box anew. The box must not be empty.
func (s *Surface) PartAt(ctx context.Context, box core.Box) (*Part, error) {
	if i := slices.IndexFunc(s.Parts, func(p *Part) bool { return p.Box.IoU(box) > 0.5 }); i >= 0 {
		return s.Parts[i], nil
	}
	p := &Part{Surface: s, Box: box}
	err := s.follow(ctx, []*Part{p})
	p.dropFalseChanges(func(*State) bool { return false })
	return p, err
}

// merge joins each state to the one before it, wherever same is true.
func (p *Part) merge(same func(before, next *State) bool) {
	var kept []*State
	for _, state := range p.States {
		if len(kept) == 0 || !same(kept[len(kept)-1], state) {
			kept = append(kept, state)
			continue
		}
		last := kept[len(kept)-1]
		last.To, last.frames = state.To, append(last.frames, state.frames...)
		// A short state may have been a finger, so its patch must not become the part's latest.
		if state.To-state.From > time.Second {
			last.last = state.last
		}
	}
	p.States = kept
}

// nameLampStates takes each state's value from the changes on either side of it.
func (p *Part) nameLampStates() {
	const slowestBlink, blinks = 1600 * time.Millisecond, 3
	for n, state := range p.States {
		if state.Became != Lit && state.Became != Unlit || state.Value != "" {
			continue
		}
		state.Value = state.Became
		if p.States[n-1].Value == "" {
			p.States[n-1].Value = map[string]string{Lit: Unlit, Unlit: Lit}[state.Became]
		}
	}
	// A lamp may light in two steps.
	p.merge(func(before, next *State) bool { return next.Value != "" && next.Value == before.Value })
	blinksOn := func(a, b *State) bool { return a.switched() && b.switched() && b.From-a.From < slowestBlink }
	for from := 1; from < len(p.States); from++ {
		to := from
		for to+1 < len(p.States) && blinksOn(p.States[to], p.States[to+1]) {
			to++
		}
		if to-from+1 < blinks {
			continue
		}
		// The last state is part of the blinking unless it outlasts a blink.
		if p.States[to].To-p.States[to].From > slowestBlink {
			to--
		}
		for _, state := range p.States[from : to+1] {
			state.Value = core.Blinking
		}
		from = to
	}
	p.merge(func(before, next *State) bool { return next.Value == core.Blinking && before.Value == core.Blinking })
}

func (s *State) switched() bool { return s.Value == Lit || s.Value == Unlit }

// Whole returns the surface as one part, for a subject that could not be located. Each action and each change begins a state.
func (h *History) Whole(s *Surface) *Part {
	const longest = 4 * time.Second
	var cuts []time.Duration
	for _, a := range h.Actions {
		if a.Touch != nil {
			cuts = append(cuts, a.Touch.Start)
		}
		for _, c := range a.Changes {
			cuts = append(cuts, c.After.From)
		}
	}
	p := &Part{Surface: s, Box: core.BoxOf(s.panel)}
	var state *State
	for _, i := range s.sharp() {
		passed := func(cut time.Duration) bool { return state.To < cut && cut <= s.at(i) }
		if state == nil || s.at(i)-state.From > longest || slices.ContainsFunc(cuts, passed) {
			state = &State{From: s.at(i)}
			p.States = append(p.States, state)
		}
		state.To, state.frames = s.at(i), append(state.frames, i)
	}
	return p
}
