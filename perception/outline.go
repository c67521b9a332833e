package perception

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tci/internal/av"
	"tci/perception/internal/plane"
)

// Outline is the shape of a first-person video: when a hand acts, and which frames are worth a look.
type Outline struct {
	Length  time.Duration
	Reaches []Reach
	// Moments are in order, and have no hand in them.
	Moments []Moment
}

// Moment is a frame from a camera that is more or less at rest.
type Moment struct {
	At time.Duration
	// Viewpoint is the same for moments that were taken from much the same pose.
	Viewpoint int
}

// outliner finds the stays of the camera. Each gives its first and last frame, and one now and then between.
type outliner struct {
	Outline
	hands reachFinder
	last  *sight
	// views are the first frames of recent viewpoints, and stay the present one's number, or -1.
	views      []viewpoint
	viewpoints int
	stay       int
	latest     Moment
	// travelled is how far the camera has gone since it took up its viewpoint. A
	// screen that changes looks like a new view, and is none.
	travelled float64
	// rested is the last time that the camera did, and taken the last that a frame could be a moment.
	rested, taken time.Duration
}

// Two viewpoints are separate if the picture has moved by this share of its width.
const separate = 0.06

type viewpoint struct {
	number int
	view   *plane.View
}

// OutlineOf reads a video once.
func OutlineOf(ctx context.Context, path string) (Outline, error) {
	const period = 60 * time.Millisecond
	file, err := OpenFile(path, 0, nil)
	if err != nil {
		return Outline{}, err
	}
	defer file.Close()
	if file.video == nil {
		return Outline{}, fmt.Errorf("%s is a photo; name a video", path)
	}
	o := &outliner{stay: -1}
	for due := time.Duration(0); err == nil && ctx.Err() == nil; {
		if o.Length = file.at; file.at >= due {
			due, err = file.at+period, o.see(file.latest, file.at)
		}
		if err == nil && file.advance() != nil {
			err = av.CheckWhole(path, 1, file.at, file.video.Length())
			break
		}
	}
	if o.Reaches = o.finish(o.Length); err == nil {
		err = context.Cause(ctx)
	}
	return o.Outline, err
}

// finish frees the views, and returns the reaches.
func (o *outliner) finish(end time.Duration) []Reach {
	o.leave()
	o.last.close()
	for _, v := range o.views {
		v.view.Close()
	}
	return o.hands.finish(end)
}

func (o *outliner) see(next shot, at time.Duration) error {
	// A hand-held camera rests while it drifts by less than this share of its width in a step.
	const resting, between, restless = 0.008, 4 * time.Second, 3 * time.Second
	now, err := newSight(next)
	if err != nil {
		return err
	}
	motion := plane.Motion{Step: plane.Identity(), Calm: true}
	if o.last != nil {
		motion = plane.Between(o.last.view, now.view, 0)
	}
	o.last.close()
	o.last = now
	rests := (motion.Seen || motion.Calm) && displacement(motion.Step, now.view.Size) < resting
	// A hand that comes in can itself spoil a frame or two's measure of motion.
	hand, err := o.hands.see(now, at, rests || at-o.rested < 150*time.Millisecond)
	if rests {
		o.rested = at
	}
	if o.travelled += displacement(motion.Step, now.view.Size); !motion.Seen && !motion.Calm && !hand {
		o.travelled += separate / 2.5
	}
	if hand || err != nil || (!rests && at-o.taken < restless) {
		o.leave()
		return err
	}
	o.taken = at
	if o.stay >= 0 && o.travelled >= separate && !near(o.views[o.stay].view, now.view) {
		o.leave()
	}
	fresh := o.stay < 0
	if fresh {
		o.enter(now)
	}
	if o.latest = (Moment{at, o.views[o.stay].number}); fresh || at-o.Moments[len(o.Moments)-1].At >= between {
		o.Moments = append(o.Moments, o.latest)
	}
	return nil
}

// near is true also of two views with too little in them to tell apart.
func near(a, b *plane.View) bool {
	motion := plane.Between(a, b, 0)
	return (motion.Seen || motion.Calm) && displacement(motion.Step, b.Size) < separate
}

func (o *outliner) enter(now *sight) {
	const kept = 16
	o.stay = slices.IndexFunc(o.views, func(v viewpoint) bool {
		return o.travelled < separate && v.number == o.latest.Viewpoint || o.travelled >= separate && near(v.view, now.view)
	})
	if o.travelled >= separate {
		o.travelled = 0
	}
	if o.stay >= 0 {
		return
	}
	if len(o.views) == kept {
		o.views[0].view.Close()
		o.views = slices.Delete(o.views, 0, 1)
	}
	o.viewpoints++
	o.stay, o.views = len(o.views), append(o.views, viewpoint{o.viewpoints, plane.NewView(now.planes[0], now.quarters)})
}

// leave keeps a stay's last frame. Of a short stay, that is the only one.
func (o *outliner) leave() {
	const short = 2 * time.Second
	if o.stay < 0 {
		return
	}
	if last := len(o.Moments) - 1; o.latest.At-o.Moments[last].At < short {
		o.Moments = o.Moments[:last]
	}
	o.stay, o.Moments = -1, append(o.Moments, o.latest)
}
