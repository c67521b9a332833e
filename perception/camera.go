package perception

import (
	"context"
	"errors"
	"fmt"
	"image"
	"sync"
	"time"

	"go.uber.org/zap"

	"tci/core"
	"tci/core/av"
	"tci/core/secret"
)

const (
	firstBackoff = 200 * time.Millisecond
	maxBackoff   = 5 * time.Second
	// Video has stalled after this long without a picture, or 2.5 of a slow camera's frames.
	stallTime = 700 * time.Millisecond
	// Video is late when a picture was held up for this long on its way.
	lateTime = 600 * time.Millisecond
)

// CameraOptions configure a network or USB camera.
type CameraOptions struct {
	// URL is rtsp:// or rtsps://, and may hold a login with any characters in
	// the password. Or it is a V4L2 device, such as /dev/video0.
	URL string
	// Username and Password, when set, replace the URL's.
	Username, Password string
	// UDP replaces TCP.
	UDP bool
	// Fingerprint is the SHA-256, in hex, of the one TLS certificate to trust.
	Fingerprint string
	// Size is asked of a USB camera. The default is 1280 x 720.
	Size image.Point
	// Rotate is the degrees clockwise that make the picture upright: 0, 90, 180 or 270.
	Rotate int
	// Latency is the camera's own delay from exposure to sending.
	Latency time.Duration
	// Timeout bounds the wait for a frame, and the silence before a reconnect.
	Timeout time.Duration
	Clock   core.Clock
	Log     *zap.Logger
}

// Camera is a live source that reconnects by itself.
type Camera struct {
	options CameraOptions
	name    string // The URL without its password.
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu             sync.Mutex
	newest         rawFrame      // It has no picture between connections.
	arrived        time.Time     // When the newest came.
	period         time.Duration // The usual time between pictures.
	changed        chan struct{} // Closed, and replaced, at each picture or disconnection.
	lastErr        error         // Why the last connection ended.
	neverConnected bool          // The very first connection failed.
	feed           *feed         // Nil unless a FrameMonitor watches.
	codec          string
	soundErr       error // Why its sound cannot be used.
	// promptAt is when a move of the camera last showed with no delay on this connection, or zero.
	promptAt time.Time
}

// OpenCamera starts to read a camera. Next reports whether that works.
func OpenCamera(options CameraOptions) (*Camera, error) {
	c := &Camera{options: options, name: secret.Mask(options.URL), changed: make(chan struct{})}
	read, err := c.reader()
	if err != nil {
		return nil, fmt.Errorf("camera: %w", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	c.cancel = cancel
	c.running.Go(func() {
		for backoff := firstBackoff; ; backoff = min(2*backoff, maxBackoff) {
			err := read(ctx)
			if worked := c.disconnected(err); worked && ctx.Err() == nil {
				backoff = firstBackoff
				options.Log.Warn("camera lost; reconnecting", zap.String("camera", c.name), zap.Error(err))
			}
			if options.Clock.Sleep(ctx, backoff) != nil {
				return
			}
		}
	})
	return c, nil
}

func (c *Camera) wakeWaiters() {
	close(c.changed)
	c.changed = make(chan struct{})
}

// disconnected notes the end of a connection, and reports whether it had worked.
func (c *Camera) disconnected(cause error) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	worked := c.newest.picture != nil
	c.newest.close()
	c.newest.picture, c.lastErr, c.neverConnected = nil, cause, c.newest.seq == 0
	c.promptAt = time.Time{}
	c.wakeWaiters()
	return worked
}

func (c *Camera) show(picture *av.Picture, sent time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.options.Clock.Now()
	if c.newest.picture != nil {
		c.period += (min(now.Sub(c.arrived), stallTime+c.period) - c.period) / 8
	}
	c.newest.close()
	c.newest = rawFrame{picture, c.options.Rotate / 90, c.newest.seq + 1, sent.Add(-c.options.Latency)}
	c.arrived, c.lastErr, c.neverConnected = now, nil, false
	c.wakeWaiters()
	if c.feed != nil {
		c.feed.show(c.newest.clone())
	}
}

func (c *Camera) hear(samples []float32, sent time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.feed != nil {
		c.feed.hear(soundChunk{samples, sent.Add(-c.options.Latency)})
	}
}

func (c *Camera) attach(f *feed) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.feed = f
}

func (c *Camera) notePrompt(prompt bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.promptAt = time.Time{}
	if prompt {
		c.promptAt = c.options.Clock.Now()
	}
}

// knownPrompt reports whether a recent move showed with no delay, which spares each run of a daemon its own
// measurement. The result expires, since a delay can build up.
func (c *Camera) knownPrompt() bool {
	const validity = 5 * time.Minute
	c.mu.Lock()
	defer c.mu.Unlock()
	return !c.promptAt.IsZero() && c.options.Clock.Now().Sub(c.promptAt) < validity
}

// fault is Stalled, Late or "".
func (c *Camera) fault() EventKind {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.arrived.IsZero():
		return ""
	case c.options.Clock.Now().Sub(c.arrived) > max(stallTime, c.period*5/2):
		return Stalled
	case c.arrived.Sub(c.newest.captured)-c.options.Latency > max(lateTime, c.period*6):
		return Late // B-frames alone can hold a picture back for several periods.
	}
	return ""
}

// Next returns the newest frame, waiting until it is one that was captured
// after the given time.
func (c *Camera) Next(ctx context.Context, after time.Time) (core.Frame, error) {
	newest, err := c.await(ctx, after)
	if err != nil {
		return core.Frame{}, err
	}
	defer newest.close()
	return newest.frame()
}

func (c *Camera) await(ctx context.Context, after time.Time) (rawFrame, error) {
	timeout := time.NewTimer(c.options.Timeout + c.options.Latency + max(0, after.Sub(c.options.Clock.Now())))
	defer timeout.Stop()
	for lastTry := false; ; {
		newest, changed, err := c.take(after, lastTry)
		if err != nil {
			return rawFrame{}, core.Unusable("camera %s: %w", c.name, err)
		}
		if changed == nil {
			return newest, nil
		}
		select {
		case <-ctx.Done():
			return rawFrame{}, context.Cause(ctx)
		case <-timeout.C:
			lastTry = true
		case <-changed:
		}
	}
}

// take returns a frame that was captured after a time, or an error, or else a channel to wait on before trying again.
func (c *Camera) take(after time.Time, lastTry bool) (rawFrame, <-chan struct{}, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.newest.picture != nil && c.newest.captured.After(after):
		return c.newest.clone(), nil, nil
	case !lastTry && !c.neverConnected:
		return rawFrame{}, c.changed, nil
	case c.lastErr != nil:
		return rawFrame{}, nil, c.lastErr
	case c.newest.picture == nil:
		return rawFrame{}, nil, errors.New("no picture arrived; check that it sends a keyframe every few seconds, or raise camera.timeout")
	default:
		age := c.options.Clock.Now().Sub(c.newest.captured).Round(100 * time.Millisecond)
		return rawFrame{}, nil, fmt.Errorf("the newest picture is %s old; the video has stalled or runs late", age)
	}
}

// Close disconnects.
func (c *Camera) Close() {
	c.cancel()
	c.running.Wait()
}
