package daemon

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"tci/core"
	"tci/core/pix"
)

// A request's box may be drawn in any of this many of the latest looks.
const keptLooks = 8

// Look is the newest frame, with what was found in it.
type Look struct {
	// Frame is an id, by which a later request can say that its box was drawn in this frame.
	Frame string `json:"frame"`
	// Age is the seconds since its capture.
	Age  float64    `json:"age"`
	Size core.Point `json:"size"`
	JPEG []byte     `json:"jpeg,omitempty"`
	Scene
}

// Scene is what a frame shows, by the stored panels and the on-board networks.
type Scene struct {
	Controls []Control `json:"controls"`
	// Panel is the stored panel that was recognised. Values has its lamps and displays, with nil for what cannot be read.
	Panel  string             `json:"panel,omitempty"`
	Values map[string]*string `json:"values,omitempty"`
	Note   string             `json:"note,omitempty"`
}

// Control is something that can be operated. Its Name is empty if none could be read.
type Control struct {
	Name string   `json:"name"`
	Kind string   `json:"kind,omitempty"`
	Box  core.Box `json:"box"`
	// Source is "memory" or "labels".
	Source string `json:"source"`
}

// shownFrames keeps the frames that Look has lately returned.
type shownFrames struct {
	// searching is held while controls are looked for, which takes a core.
	searching sync.Mutex
	mu        sync.Mutex
	kept      []namedFrame
}

type namedFrame struct {
	name string
	core.Frame
}

func (l *shownFrames) keep(frame core.Frame) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	name := rand.Text()
	l.kept = append(slices.Delete(l.kept, 0, max(0, len(l.kept)+1-keptLooks)), namedFrame{name, frame})
	return name
}

func (l *shownFrames) named(name string) (core.Frame, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.IndexFunc(l.kept, func(f namedFrame) bool { return f.name == name }); i >= 0 {
		return l.kept[i].Frame, nil
	}
	return core.Frame{}, Refuse(Invalid, "the frame %.40q is none of the last %d looks; look again", name, keptLooks)
}

// freshFrame refuses the last picture of a camera that has stalled.
func (d *Daemon) freshFrame(ctx context.Context) (core.Frame, error) {
	ctx, cancel := context.WithTimeout(ctx, cameraSilence)
	defer cancel()
	frame, err := d.options.Camera.Next(ctx, time.Now().Add(-cameraSilence-d.options.CameraLatency))
	if err != nil {
		return frame, Refuse(Unavailable, "the camera has no fresh picture; the status says why")
	}
	return frame, nil
}

// Look returns the newest frame. It finds no controls while a request runs, since the loop would have to wait for the networks.
func (d *Daemon) Look(ctx context.Context) (Look, error) {
	d.shown.searching.Lock()
	defer d.shown.searching.Unlock()
	frame, err := d.freshFrame(ctx)
	if err != nil {
		return Look{}, err
	}
	look := Look{Size: core.Point{frame.Image.Rect.Dx(), frame.Image.Rect.Dy()}}
	if d.Status().Running != nil {
		look.Note = "controls are not looked for while a request runs"
	} else if look.Scene, err = d.options.Survey(ctx, frame.Image); err != nil {
		return Look{}, err
	}
	if look.Controls == nil {
		look.Controls = []Control{}
	}
	look.JPEG, err = pix.JPEG(frame.Image)
	look.Frame, look.Age = d.shown.keep(frame), time.Since(frame.Captured).Round(time.Millisecond).Seconds()
	return look, err
}
