package perception

import (
	"context"
	"errors"
	"time"

	"tci/core"
)

// Moving says that the camera is about to be moved, so the picture should change. surely is false if the command may
// cause no motion. Call stopped when the move is over, saying whether it was made.
func (m *FrameMonitor) Moving(surely bool) (stopped func(made bool)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := m.options.Clock.Now()
	surely = surely || m.probing
	m.freeze.started, m.freeze.ended, m.freeze.surely = now.Add(m.lag.delay), time.Time{}, surely
	if m.camera != nil {
		m.lag.begin(now)
	}
	return func(made bool) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.lag.ended = m.options.Clock.Now()
		m.freeze.ended, m.freeze.surely = m.lag.ended.Add(m.lag.delay), surely && made
	}
}

// Delay is how late the camera's last move showed, beyond what its timestamps and camera.latency tell.
// The times of all frames and events allow for it.
func (m *FrameMonitor) Delay() time.Duration {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.lag.delay
}

// timeMove gives the delay meter a frame. The caller holds the lock.
func (m *FrameMonitor) timeMove(now time.Time, shifted bool) {
	before := m.lag.delay
	if !m.lag.see(now, shifted, m.freeze.frozen) {
		return
	}
	m.camera.notePrompt(m.lag.delay == 0)
	if (m.lag.delay - before).Abs() > promptTime {
		m.options.Report(Event{Kind: Delayed, Time: m.options.Clock.Now(), Seconds: m.lag.delay.Round(100 * time.Millisecond).Seconds()})
	}
}

const probePose = "_delay"

// probes are small moves that end where they began, the least intrusive first.
var probes = []struct{ mark, out, back core.Action }{
	{out: core.Action{Verb: core.Turn, Degrees: 5}, back: core.Action{Verb: core.Turn, Degrees: -5}},
	{out: core.Action{Verb: core.Strafe, Metres: 0.05}, back: core.Action{Verb: core.Strafe, Metres: -0.05}},
	{
		mark: core.Action{Verb: core.Mark, Pose: probePose},
		out:  core.Action{Verb: core.BackUp, Metres: 0.1},
		back: core.Action{Verb: core.ReturnTo, Pose: probePose},
	},
}

// MeasureDelay moves the camera a little, and back, if no move has shown the video's delay yet. Otherwise a run whose
// first motion is a press could act on old frames. move must send one action, and call Moving round it. The run goes on
// unmeasured if the robot cannot make such a move, or if the view is too bare to show it.
func (m *FrameMonitor) MeasureDelay(ctx context.Context, robot core.Abilities, move func(core.Action) (core.Outcome, error)) error {
	if m.camera == nil || m.probed || m.camera.knownPrompt() {
		return nil
	}
	m.probed = true
	if measured, err := m.awaitRest(ctx); measured || err != nil {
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
		m.probing = true
		outcome, err := move(probe.out)
		m.probing = false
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
func (m *FrameMonitor) awaitRest(ctx context.Context) (measured bool, err error) {
	if _, err := m.Next(ctx, m.options.Clock.Now()); err != nil {
		return false, err
	}
	m.mu.Lock()
	measured, unseenUntil, shifted := m.lag.measured, m.lag.unseenUntil, m.lag.shifted
	m.mu.Unlock()
	if !measured {
		now := m.options.Clock.Now()
		err = m.options.Clock.Sleep(ctx, max(0, unseenUntil.Sub(now), shifted.Add(restTime).Sub(now)))
	}
	return measured, err
}

// Guard returns a context for one motion. It ends if a fault of the video lasts, and the robot must then be stopped.
func (m *FrameMonitor) Guard(ctx context.Context) (guarded context.Context, release func()) {
	if m.camera == nil {
		return ctx, func() {}
	}
	const period, leastPatience = 100 * time.Millisecond, 500 * time.Millisecond
	patience := max(leastPatience, m.options.MaxFrameAge-leastPatience)
	// The picture also stands still while a robot plans its path, so Frozen is tolerated for longer.
	frozenPatience := patience + 1500*time.Millisecond
	guarded, cancel := context.WithCancelCause(ctx)
	clock := m.options.Clock
	healthyAt := clock.Now()
	stop := clock.Every(period, func() {
		switch fault, lasted := m.fault(), clock.Now().Sub(healthyAt); {
		case fault == "":
			healthyAt = clock.Now()
		case lasted > frozenPatience || lasted > patience && fault != Frozen:
			cancel(core.Unusable("camera: %s, so the robot was stopped on its way", fault.Fault()))
		}
	})
	return guarded, func() {
		stop()
		cancel(nil)
	}
}
