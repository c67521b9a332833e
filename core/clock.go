package core

import (
	"context"
	"sync"
	"time"
)

// Clock is the loop's only source of time, so that the simulator can run it
// in lockstep.
type Clock interface {
	Now() time.Time
	// Sleep returns the context's cause if it ends first.
	Sleep(ctx context.Context, d time.Duration) error
	// Every calls tick once a period until stop is called. No tick is running
	// when stop returns.
	Every(period time.Duration, tick func()) (stop func())
	// Together runs two functions concurrently, and returns when both have ended. An error in either cancels the other's context.
	Together(ctx context.Context, first, second func(context.Context) error) error
}

// WallClock is the machine's monotonic clock.
type WallClock struct{}

// Now implements Clock.
func (WallClock) Now() time.Time { return time.Now() }

// Sleep implements Clock.
func (WallClock) Sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-ctx.Done():
	case <-timer.C:
	}
	return context.Cause(ctx)
}

// Every implements Clock.
func (WallClock) Every(period time.Duration, tick func()) func() {
	quit := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		ticker := time.NewTicker(period)
		defer ticker.Stop()
		for {
			select {
			case <-quit:
				return
			case <-ticker.C:
				tick()
			}
		}
	})
	return sync.OnceFunc(func() {
		close(quit)
		running.Wait()
	})
}

// Together implements Clock.
func (WallClock) Together(ctx context.Context, first, second func(context.Context) error) error {
	both, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var running sync.WaitGroup
	for _, do := range []func(context.Context) error{first, second} {
		running.Go(func() {
			if err := do(both); err != nil {
				cancel(err)
			}
		})
	}
	running.Wait()
	return context.Cause(both)
}

// Seconds converts the unit of prompts, scenarios and records to a duration.
func Seconds(s float64) time.Duration {
	return time.Duration(s * float64(time.Second))
}
