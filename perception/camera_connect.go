package perception

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"strings"
	"time"

	"tci/core/av"
	"tci/core/secret"
	"tci/perception/internal/rtsp"
)

// reader returns a function that reads one connection, until it fails or its context ends.
func (c *Camera) reader() (func(context.Context) error, error) {
	o := c.options
	if !strings.Contains(o.URL, "://") {
		return c.readUSB, nil
	}
	address, err := secret.ParseURL(o.URL, o.Username, o.Password)
	if err == nil && address.Scheme != "rtsp" && address.Scheme != "rtsps" {
		err = fmt.Errorf("%s is no rtsp:// or rtsps:// address", c.name)
	}
	if err == nil && address.Scheme == "rtsps" && o.UDP {
		err = errors.New("rtsps:// is read over TCP only; use the transport tcp")
	}
	return rtsp.Reader{
		URL: address, UDP: o.UDP, Fingerprint: o.Fingerprint, Timeout: o.Timeout, Clock: o.Clock, Log: o.Log,
		Picture: c.show, Sound: c.hear, Codecs: c.noteCodecs,
	}.Read, err
}

func (c *Camera) readUSB(ctx context.Context) error {
	const pollPeriod = 3 * time.Millisecond
	o := c.options
	if _, err := os.Stat(o.URL); errors.Is(err, fs.ErrNotExist) {
		return errors.New("there is no such device; check that it is plugged in, and look in /dev/v4l/by-id")
	}
	device, err := av.OpenDevice(o.URL, cmp.Or(o.Size, image.Pt(1280, 720)))
	if err != nil {
		return fmt.Errorf("%w; check that it is a camera, that nothing else is using it, and that you are in the video group", err)
	}
	defer device.Close()
	c.noteCodecs(device.Codec(), nil)
	for last := o.Clock.Now(); ctx.Err() == nil; {
		picture, age, err := device.Poll()
		switch now := o.Clock.Now(); {
		case err != nil:
			return err
		case picture != nil:
			c.show(picture, now.Add(-age))
			last = now
		case now.Sub(last) > o.Timeout:
			return fmt.Errorf("it is open, but no picture came for %s", o.Timeout)
		default:
			_ = o.Clock.Sleep(ctx, pollPeriod)
		}
	}
	return ctx.Err()
}
