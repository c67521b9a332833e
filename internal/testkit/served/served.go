// Package served starts a daemon with the Go kit's robot, a still camera, and
// runs that do what a test tells them.
package served

import (
	"context"
	"image"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tci/actuation/robot"
	"tci/actuation/wire"
	"tci/core"
	"tci/internal/serve/daemon"
	"tci/internal/testkit"
)

// Rig is a running daemon.
type Rig struct {
	*daemon.Daemon
	// Runs counts those that were started.
	Runs atomic.Int32
	// Close may be called before the test's end. Unplug silences the robot.
	Close, Unplug func()
}

// Verified is a run that ends at once.
func Verified(context.Context, *daemon.Job) daemon.Outcome {
	return daemon.Outcome{Verdict: core.Verified, Reason: "it is so", Result: []byte(`{"steps":1}`)}
}

// Endless is a run that lasts until it is ended.
func Endless(ctx context.Context, _ *daemon.Job) daemon.Outcome {
	<-ctx.Done()
	return daemon.Outcome{Verdict: core.Unknown, Reason: context.Cause(ctx).Error(), Error: context.Cause(ctx).Error()}
}

// Start fills in the options' robot, and the camera and the records' folder if there are none.
func Start(t testing.TB, options daemon.Options) *Rig {
	t.Helper()
	ours, robots := wire.Pipe(core.WallClock{})
	endpoint := robot.Serve(robots, body{}, core.WallClock{}, time.Minute)
	r, run := &Rig{Unplug: sync.OnceFunc(func() { robots.Close(); endpoint.Close() })}, options.Run
	if options.Camera == nil {
		options.Camera = Still{image.NewRGBA(image.Rect(0, 0, 64, 48))}
	}
	options.Exclusive, options.ConnectTimeout, options.Say = true, time.Minute, func(string, string) {}
	options.Dial = func(context.Context) (wire.Conn, error) { return ours, nil }
	options.Run = func(ctx context.Context, job *daemon.Job) daemon.Outcome {
		r.Runs.Add(1)
		return run(ctx, job)
	}
	if options.Records == "" {
		options.Records = t.TempDir()
	}
	r.Daemon = testkit.Must(daemon.Start(t.Context(), options))
	r.Close = sync.OnceFunc(func() { r.Daemon.Close(); r.Unplug() })
	t.Cleanup(r.Close)
	return r
}

// Still is a camera with one picture.
type Still struct{ Picture *image.RGBA }

// Next implements perception.Source.
func (s Still) Next(context.Context, time.Time) (core.Frame, error) {
	return core.Frame{Captured: time.Now(), Image: s.Picture}, nil
}

type body struct{}

func (body) Abilities() core.Abilities {
	return core.Abilities{Name: "finger", Verbs: []core.Verb{core.Press}}
}
func (body) Start(wire.Message)         {}
func (body) Poll() (core.Outcome, bool) { return core.Outcome{}, false }
func (body) Halt() int                  { return 0 }
