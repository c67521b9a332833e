package perception

import (
	"context"
	"errors"
	"time"

	"tci/core"
)

// Moving says that the camera is about to be moved, so the picture should change. surely is false if the command may
// cause no motion. Call stopped when the move is over, saying whether it was made.
func (e *FrameMonitor) Moving(surely bool) (stopped func(made bool)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	now := e.options.Clock.Now()
	surely = surely || e.probing
	e.freeze.started, e.freeze.ended, e.freeze.surely = now.Add(e.lag.delay), time.Time{}, surely
	if e.camera != nil {
		e.lag.begin(now)
	}
	return func(made bool) {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.lag.ended = e.options.Clock.Now()
		e.freeze.ended, e.freeze.surely = e.lag.ended.Add(e.lag.delay), surely && made
	}
}

// Delay is how late the camera's last move showed, beyond what its timestamps and camera.latency tell.
// The times of all frames and events allow for it.
func (e *FrameMonitor) Delay() time.Duration {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.lag.delay
}

// timeMove gives the delay meter a frame. The caller holds the lock.
func (e *FrameMonitor) timeMove(now time.Time, shifted bool) {
	before := e.lag.delay
	if !e.lag.see(now, shifted, e.freeze.frozen) {
		return
	}
	e.camera.notePrompt(e.lag.delay == 0)
	if (e.lag.delay - before).Abs() > promptTime {
		e.options.Report(Event{Kind: Delayed, Time: e.options.Clock.Now(), Seconds: e.lag.delay.Round(100 * time.Millisecond).Seconds()})
	}
}

const probePose = "_delay"

// probes are small moves that end where they began, the least intrusive first.
var probes = []struct{ mark, out, back core.Action }{
	{out: core.Action{Verb: core.Turn, Degrees: 5}, back: core.Action{Verb: core.Turn, Degrees: -5}},
	{out: core.Action{Verb: core.Strafe, Metres: 0.05}, back: core.Action{Verb: core.Strafe, Metres: -0.05}},
	{core.Action{Verb: core.Mark, Pose: probePose}, core.Action{Verb: core.BackUp, Metres: 0.1}, core.Action{Verb: core.ReturnTo, Pose: probePose}},
}

// MeasureDelay moves the camera a little, and back, if no move has shown the video's delay yet. Otherwise a run whose
// first motion is a press could act on old frames. move must send one action, and call Moving round it. The run goes on
// unmeasured if the robot cannot make such a move, or if the view is too bare to show it.
func (e *FrameMonitor) MeasureDelay(ctx context.Context, robot core.Abilities, move func(core.Action) (core.Outcome, error)) error {
	if e.camera == nil || e.probed || e.camera.knownPrompt() {
		return nil
	}
	e.probed = true
	if measured, err := e.awaitRest(ctx); measured || err != nil {
		return err
	}
	for _, probe := range probes {
		marks := probe.mark.Verb != ""
		if !robot.Can(probe.out.Verb, probe.back.Verb) || marks && !robot.Can(core.Mark) {
			continue
		}
		if marks {
			if outcome, err := move(probe.mark); err != nil || outcome.Status != core.Finished {
				return err
			}
		}
		e.probing = true
		outcome, err := move(probe.out)
		e.probing = false
		refusal, _ := errors.AsType[core.RefusedError](err)
		if refusal.Rule == core.RuleRange || err == nil && outcome.Status != core.Finished {
			continue
		}
		if err == nil {
			_, err = move(probe.back)
		}
		return err
	}
	return nil
}

// awaitRest waits until no earlier move can still show, and reports whether one of them gave the delay.
func (e *FrameMonitor) awaitRest(ctx context.Context) (measured bool, err error) {
	if _, err := e.Next(ctx, e.options.Clock.Now()); err != nil {
		return false, err
	}
	e.mu.Lock()
	measured, unseenUntil, shifted := e.lag.measured, e.lag.unseenUntil, e.lag.shifted
	e.mu.Unlock()
	if !measured {
		now := e.options.Clock.Now()
		err = e.options.Clock.Sleep(ctx, max(0, unseenUntil.Sub(now), shifted.Add(restTime).Sub(now)))
	}
	return measured, err
}

// Guard returns a context for one motion. It ends if a fault of the video lasts, and the robot must then be stopped.
func (e *FrameMonitor) Guard(ctx context.Context) (guarded context.Context, release func()) {
	if e.camera == nil {
		return ctx, func() {}
	}
	const period, leastPatience = 100 * time.Millisecond, 500 * time.Millisecond
	patience := max(leastPatience, e.options.MaxFrameAge-leastPatience)
	// The picture also stands still while a robot plans its path, so Frozen is tolerated for longer.
	frozenPatience := patience + 1500*time.Millisecond
	guarded, cancel := context.WithCancelCause(ctx)
	clock := e.options.Clock
	sound := clock.Now()
	stop := clock.Every(period, func() {
		switch fault, lasted := e.fault(), clock.Now().Sub(sound); {
		case fault == "":
			sound = clock.Now()
		case lasted > frozenPatience || lasted > patience && fault != Frozen:
			cancel(core.Unusable("camera: %s, so the robot was stopped on its way", fault.Fault()))
		}
	})
	return guarded, func() {
		stop()
		cancel(nil)
	}
}
