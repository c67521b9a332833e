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
	"tci/internal/av"
	"tci/internal/secret"
)

const (
	firstBackoff = 200 * time.Millisecond
	maxBackoff   = 5 * time.Second
	pollPeriod   = 5 * time.Millisecond
)

// RTSPOptions configure a network camera.
type RTSPOptions struct {
	// URL may hold a login, with any characters in the password.
	URL string
	// Username and Password, when set, replace the URL's.
	Username, Password string
	// Latency is the camera's own delay from exposure to sending.
	Latency time.Duration
	// Timeout bounds the wait for a frame, and the silence before a reconnect.
	Timeout time.Duration
	Clock   core.Clock
	Log     *zap.Logger
}

// RTSP is an H.264 camera that reconnects by itself.
type RTSP struct {
	options RTSPOptions
	name    string    // The URL without its password.
	epoch   time.Time // Capture times pass through the decoder as offsets from this.
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu       sync.Mutex
	decoder  *av.Decoder // Nil between connections.
	seq      uint64
	captured time.Time   // Zero until this connection has a picture.
	picture  *image.RGBA // The newest picture, once somebody has asked for it.
	problem  error       // Why the last connection ended.
	hopeless bool        // The very first connection failed.
}

// OpenRTSP starts to read a camera. Next reports whether that works.
func OpenRTSP(options RTSPOptions) (*RTSP, error) {
	address, err := secret.ParseURL(options.URL, options.Username, options.Password)
	if err != nil {
		return nil, fmt.Errorf("camera: %w", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	c := &RTSP{options: options, name: secret.Mask(options.URL), epoch: options.Clock.Now(), cancel: cancel}
	c.running.Go(func() {
		for backoff := firstBackoff; ; backoff = min(2*backoff, maxBackoff) {
			err := c.stream(ctx, address)
			if ctx.Err() != nil {
				return
			}
			if c.disconnected(err) {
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

// disconnected notes the end of a connection, and reports whether it had worked.
func (c *RTSP) disconnected(cause error) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	worked := !c.captured.IsZero()
	c.captured, c.problem, c.hopeless = time.Time{}, cause, c.seq == 0
	return worked
}

func (c *RTSP) setDecoder(decoder *av.Decoder) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.decoder = decoder
}

// decode reports whether the access unit gave a newer picture.
func (c *RTSP) decode(unit []byte, captured time.Time) (bool, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	newer, err := c.decoder.Decode(unit, int64(captured.Sub(c.epoch)))
	if newer {
		c.seq++
		c.captured = c.epoch.Add(time.Duration(c.decoder.Stamp()))
		c.picture, c.problem, c.hopeless = nil, nil, false
	}
	return newer, err
}

// Next returns the newest frame, waiting until it is one that was captured
// after the given time.
func (c *RTSP) Next(ctx context.Context, after time.Time) (core.Frame, error) {
	clock := c.options.Clock
	deadline := clock.Now().Add(c.options.Timeout + c.options.Latency)
	for {
		frame, err := c.newest(after, clock.Now().After(deadline))
		if err != nil {
			return core.Frame{}, core.Unusable("camera %s: %w", c.name, err)
		}
		if frame.Image != nil {
			return frame, nil
		}
		if err := clock.Sleep(ctx, pollPeriod); err != nil {
			return core.Frame{}, err
		}
	}
}

// newest returns no frame and no error when it is worth waiting longer.
func (c *RTSP) newest(after time.Time, lastTry bool) (frame core.Frame, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.decoder != nil && c.captured.After(after):
		if c.picture == nil {
			c.picture, err = c.decoder.Image()
		}
		return core.Frame{Seq: c.seq, Captured: c.captured, Image: c.picture}, err
	case !lastTry && !c.hopeless:
		return frame, nil
	case c.problem != nil:
		return frame, c.problem
	case c.captured.IsZero():
		return frame, errors.New("no picture arrived; check that it sends a keyframe every few seconds, or raise camera.timeout")
	default:
		age := c.options.Clock.Now().Sub(c.captured).Round(100 * time.Millisecond)
		return frame, fmt.Errorf("the newest picture is %s old; the video has stalled or runs late", age)
	}
}

// Close disconnects.
func (c *RTSP) Close() {
	c.cancel()
	c.running.Wait()
}
