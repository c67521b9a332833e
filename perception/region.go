package perception

import (
	"math"
	"math/bits"
	"time"

	"tci/core"
	"tci/perception/internal/plane"
)

const (
	// A change that has not settled within this time is reported anyway.
	settleTimeout = 250 * time.Millisecond
	// Changed is reported at most this often.
	changePeriod = 400 * time.Millisecond
	// A lamp, the exposure and the codec take this long to settle after Lit or Unlit.
	afterglow = time.Second
	// A cover that stays still for this long may be the region's new appearance, and is reported as Changed.
	coverTime = 2 * time.Second
	// A region is sampled this often for motion. Moving and Still go by the last ten samples.
	motionPeriod = 90 * time.Millisecond
	// A region's reference patches are updated this often, to follow slow drift.
	driftPeriod = 500 * time.Millisecond
	// An object that has been near a region for this long is part of the scene, and not a hand.
	longestHand = 8 * time.Second
)

// region turns changes in a tracked target's appearance into events.
type region struct {
	*Target
	name   string
	every  time.Duration
	report func(Event)

	seen   time.Time // The latest frame.
	fix    plane.Fix
	lost   bool
	due    time.Time // The next At.
	latest *patch    // Nil while it cannot be judged.

	// settled is the reference patch: the region's appearance at the last event, updated for slow drift. beneath is the
	// reference before that, kept while the last event may have been only a cover.
	settled, beneath *patch
	drifted          time.Time
	pending          pendingChange
	quietUntil       time.Time // No Changed is reported before this.

	// surroundings were cut at undisturbed, when nothing reached into them. handNear is true while something does.
	surroundings *patch
	undisturbed  time.Time
	handNear     bool

	sample     *patch
	sampled    time.Time
	motionBits uint16 // A bit for each sample that differed from the one before.
	moving     bool
}

type pendingChange struct {
	began  time.Time
	frames int
	// flash is the latest Lit or Unlit in those frames.
	flash   EventKind
	covered bool
}

func newRegion(name string, target *Target, every time.Duration, report func(Event)) *region {
	return &region{
		Target: target, name: name, every: every, report: report, due: target.captured,
		fix: plane.Fix{To: plane.Identity()}, settled: target.first, surroundings: target.surroundings, undisturbed: target.captured,
	}
}

func (r *region) isNew() bool { return r.seen.IsZero() }

func (r *region) emit(kind EventKind, at time.Time, flaws ...Flaw) {
	event := Event{Kind: kind, Time: at, Name: r.name, Flaws: flaws}
	if kind != Lost {
		event.Box = core.BoxOf(r.fix.To.Bounds(r.box))
	}
	r.report(event)
}

func (r *region) see(now *planarFrame, motion plane.Motion) {
	if now.captured.Before(r.captured) {
		return
	}
	if r.isNew() {
		// The region's first frame may be older than the monitor's previous one, so motion does not lead from it.
		since, centre := now.captured.Sub(r.captured), plane.Centre(r.box)
		still := since == 0 || motion.Seen && motion.Step.Of(centre).To(centre) < 0.5
		motion = plane.Motion{Step: plane.Identity(), Seen: still, Calm: motion.Calm, Elapsed: since}
	}
	was := r.fix.To.Of(plane.Centre(r.box))
	r.fix = r.tracker.Follow(now.pyramid, motion)
	if !r.fix.Found {
		if !r.lost {
			r.emit(Lost, now.captured)
		}
		r.lost, r.seen, r.latest, r.sample, r.pending = true, now.captured, nil, nil, pendingChange{}
		return
	}
	current := r.patchOf(now, r.fix.To)
	// Motion blur is at most the move since the last frame, here in pixels of the patch.
	smear := r.fix.To.Of(plane.Centre(r.box)).To(was) / r.fix.To.Scale(plane.Centre(r.box)) * r.toPatch.Scale(plane.Point{})
	current.shaken = smear > 3 && motion.Elapsed < motionPeriod
	r.judge(current, now.captured, func() bool { return r.checkForHand(now) })
	if r.lost || (r.every > 0 && !now.captured.Before(r.due)) {
		r.emit(At, now.captured, flawsOf(now, r.fix.To.Bounds(r.box), r.pending.covered)...)
		r.lost = false
		if r.every > 0 {
			r.due = r.due.Add((now.captured.Sub(r.due)/r.every + 1) * r.every)
		}
	}
}

// seeAgain is for a frame that is the very same as the last.
func (r *region) seeAgain(at time.Time) {
	if r.latest != nil && (r.pending.frames > 0 || r.motionBits != 0) {
		r.judge(r.latest, at, func() bool { return r.handNear })
	}
	r.seen = at
}

// checkForHand reports whether something such as a hand has come near the region. If nothing has, it updates the surroundings.
func (r *region) checkForHand(now *planarFrame) bool {
	surroundings := r.surroundingsOf(now, r.fix.To)
	r.handNear = now.captured.Sub(r.undisturbed) < longestHand && intrudes(r.surroundings, surroundings)
	if !r.handNear && now.captured.Sub(r.undisturbed) > driftPeriod {
		r.surroundings, r.undisturbed = surroundings, now.captured
	}
	return r.handNear
}

// judge compares a patch with the reference, and reports a change once that has settled. checkForHand is costly, so it
// is called only for a dim glow, and now and then to update the surroundings.
func (r *region) judge(current *patch, at time.Time, checkForHand func() bool) {
	previous, slow := r.latest, at.Sub(r.seen) > motionPeriod
	r.latest, r.seen = current, at
	r.sampleMotion(current, at)
	// A polished button mirrors a hand that is near, and that can pass for a dim lamp.
	since := func(before *patch) difference {
		d := compare(before, current, r.inner)
		if d.dim && checkForHand() {
			d.kind = covering
		}
		return d
	}
	if r.beneath != nil && since(r.beneath).kind != covering {
		r.settled, r.beneath = r.beneath, nil
	}
	d, p := since(r.settled), &r.pending
	if d.kind == "" {
		if at.Sub(r.drifted) > driftPeriod {
			checkForHand()
		}
		r.unchanged(current, d, at)
		return
	}
	atRest := previous != nil && compare(previous, current, r.inner).kind == ""
	if covered := d.kind == covering; p.frames == 0 || covered != p.covered || (covered && !atRest) {
		*p = pendingChange{began: at, covered: covered}
	}
	p.frames++
	if d.kind == Lit || d.kind == Unlit {
		p.flash = d.kind
	}
	switch {
	case p.covered && at.Sub(p.began) < coverTime:
		return
	case p.covered:
		if r.beneath == nil {
			r.beneath = r.settled
		}
		r.announce(Changed, p.began)
	case atRest && p.frames > 1, slow:
		r.announce(d.kind, p.began)
	case at.Sub(p.began) < settleTimeout:
		return
	case r.moving:
		r.announce(Changed, p.began)
	default:
		r.announce(d.kind, p.began)
	}
	r.settled, r.drifted, *p = current, at, pendingChange{}
}

func (r *region) unchanged(current *patch, d difference, at time.Time) {
	// A flash may be over before it comes to rest.
	if p := r.pending; p.frames > 1 && p.flash != "" && !r.moving {
		r.announce(p.flash, p.began)
		r.announce(map[EventKind]EventKind{Lit: Unlit, Unlit: Lit}[p.flash], at)
	}
	r.pending = pendingChange{}
	if math.Abs(math.Log(d.gain)) > 0.15 {
		r.settled, r.drifted = current, at
	} else if at.Sub(r.drifted) > driftPeriod {
		r.settled, r.drifted = r.settled.towards(current, 0.3), at
	}
}

func (r *region) announce(kind EventKind, began time.Time) {
	if kind == Changed && began.Before(r.quietUntil) {
		return
	}
	r.quietUntil = began.Add(afterglow)
	if kind == Changed {
		r.quietUntil = began.Add(changePeriod)
	}
	r.emit(kind, began)
}

func (r *region) sampleMotion(current *patch, at time.Time) {
	const samples, start, stop = 10, 7, 1
	if r.sample != nil && at.Sub(r.sampled) < motionPeriod {
		return
	}
	r.motionBits = r.motionBits << 1 & (1<<samples - 1)
	if r.sample != nil && r.sample != current && compare(r.sample, current, r.inner).kind != "" {
		r.motionBits |= 1
	}
	r.sample, r.sampled = current, at
	if count := bits.OnesCount16(r.motionBits); !r.moving && count >= start {
		r.moving = true
		r.emit(Moving, at.Add(-time.Duration(bits.Len16(r.motionBits)-1)*motionPeriod))
	} else if r.moving && count <= stop {
		r.moving = false
		r.emit(Still, at.Add(-(samples-2)*motionPeriod))
	}
}
