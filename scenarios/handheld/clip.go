package handheld

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/spatial/r3"

	"tci/core"
)

// Outcome is what comes of the person's attempt.
type Outcome string

// The outcomes. Only the first may be verified.
const (
	Success Outcome = "success"
	// Dead keys do nothing. A Momentary one is lit only while it is held, as that of a locked floor is.
	Dead      Outcome = "dead"
	Momentary Outcome = "momentary"
	// WrongKey has the last press on the key next to the right one.
	WrongKey Outcome = "wrong key"
	// Cut ends just before the last press.
	Cut Outcome = "cut"
)

// part is a key, a lamp or a display.
type part struct {
	name   string
	centre r3.Vec
	// half is half its width and height.
	half r3.Vec
}

// Stage is a panel, and what a person is to do at it.
type Stage struct {
	Name string
	// keys has all that may be pressed, and wanted those of the task, in order.
	keys, wanted []part
	// effect returns the part that some presses change, and what it then shows.
	effect func(pressed []part) (part, string)
	// check is the task's, for the value that its presses give.
	check func(value string) string
	// picture draws the panel with some parts' values.
	picture func(c camera, values map[string]string) (*image.RGBA, error)
	// Close frees it.
	Close func()
}

// Truth is what a clip shows.
type Truth struct {
	Stage   string   `json:"stage"`
	Seed    uint64   `json:"seed"`
	Outcome Outcome  `json:"outcome"`
	FPS     int      `json:"fps"`
	Presses []Event  `json:"presses"`
	Changes []Change `json:"changes"`
}

// Event is a press.
type Event struct {
	T    float64 `json:"t"`
	Part string  `json:"part"`
}

// Change has its part's box in each frame.
type Change struct {
	Event
	Value string     `json:"value"`
	Boxes []core.Box `json:"boxes"`

	part part
}

// Format is a clip's. The zero value has the long side at 854 pixels, 12 frames a second, and ends soon after the effect.
type Format struct {
	Side, FPS int
	// Linger is how much longer the camera stays on the panel.
	Linger float64
}

// Write makes a folder with video.mp4, task.yaml and truth.json.
func Write(dir string, stage *Stage, outcome Outcome, seed uint64, format Format) (Truth, error) {
	d, side := sampler{rand.New(rand.NewPCG(seed, 23))}, cmp.Or(format.Side, 854)
	f := &film{Stage: stage, sampler: d, hand: d.hand()}
	f.Truth = Truth{Stage: stage.Name, Seed: seed, Outcome: outcome, FPS: cmp.Or(format.FPS, 12)}
	if f.size = image.Pt(side*9/16&^1, side); d.chance(0.35) {
		f.size = image.Pt(f.size.Y, f.size.X)
	}
	f.plan(format.Linger)
	task := "goal: Operate the panel\nsteps:\n"
	for _, key := range stage.wanted {
		task += fmt.Sprintf("  - press: %q\n", key.name)
	}
	_, value := stage.effect(stage.wanted)
	err := os.MkdirAll(dir, 0o750)
	if err == nil {
		err = f.shoot(filepath.Join(dir, "video.mp4"))
	}
	truth, failure := json.Marshal(f.Truth)
	return f.Truth, errors.Join(err, failure,
		os.WriteFile(filepath.Join(dir, "task.yaml"), []byte(task+"checks:\n  - "+stage.check(value)+"\n"), 0o600),
		os.WriteFile(filepath.Join(dir, "truth.json"), truth, 0o600))
}

type film struct {
	*Stage
	Truth
	sampler
	hand   *hand
	size   image.Point
	camera func(t float64) camera
	length float64
}

func (f *film) neighbour(key part) part {
	others := slices.DeleteFunc(slices.Clone(f.keys), func(k part) bool { return k.name == key.name })
	if len(others) == 0 {
		return part{centre: r3.Add(key.centre, r3.Vec{X: 0.03})}
	}
	return slices.MinFunc(others, func(a, b part) int {
		return cmp.Compare(r3.Norm(r3.Sub(a.centre, key.centre)), r3.Norm(r3.Sub(b.centre, key.centre)))
	})
}

func (f *film) plan(linger float64) {
	const outOfView = 0.45
	keys, h := slices.Clone(f.wanted), f.hand
	if f.Outcome == WrongKey {
		keys[len(keys)-1] = f.neighbour(keys[len(keys)-1])
	}
	arrives := f.between(0.9, 2)
	t := arrives + f.between(-0.2, 0.5)
	visit := func(after float64, tip r3.Vec) { t += after; h.path = append(h.path, waypoint{t, tip}) }
	if waiting := h.off(keys[0].centre, f.between(0.05, 0.1)); f.chance(0.35) {
		h.path = []waypoint{{0, h.off(waiting, 0.04)}, {t, waiting}}
	} else {
		h.path = []waypoint{{t - 0.7, h.off(waiting, outOfView)}, {t, waiting}}
	}
	if f.chance(0.3) {
		other := h.off(f.neighbour(keys[0]).centre, 0.035)
		visit(0.3, other)
		visit(f.between(0.2, 0.6), other)
	}
	cut := 0.0
	for n, key := range keys {
		contact := r3.Add(key.centre, r3.Vec{X: f.about(0.3) * key.half.X, Y: f.about(0.3) * key.half.Y})
		visit(f.between(0.2, 0.35), h.off(contact, 0.022))
		visit(f.between(0.1, 0.2), contact)
		pressed, held := t, f.between(0.12, 0.4)
		visit(held, contact)
		visit(0.13, h.off(contact, 0.025))
		cut = pressed - 0.05
		if f.Outcome != Cut || n < len(keys)-1 {
			f.press(keys[:n+1], pressed, held)
		}
	}
	stays := f.between(0.08, 0.12)
	if f.chance(0.65) {
		stays = outOfView
	}
	visit(f.between(0.4, 0.7), h.off(keys[len(keys)-1].centre, stays))
	f.length = t + f.between(0.3, 1.2) + linger
	swings := 1e6
	if f.chance(0.35) {
		swings, f.length = f.length, f.length+1.1
	}
	if f.Outcome == Cut {
		f.length = cut
	}
	// The key and what it changes are both in view.
	changed, _ := f.effect(f.wanted)
	focus, apart := mix(keys[0].centre, changed.centre, 0.5), r3.Norm(r3.Sub(keys[0].centre, changed.centre))
	f.camera = f.walk(focus, max(f.between(0.22, 0.45), 2.4*apart), arrives, swings, f.size)
}

func (f *film) press(pressed []part, at, held float64) {
	f.Presses = append(f.Presses, Event{at, pressed[len(pressed)-1].name})
	changed, value := f.effect(pressed)
	if f.Outcome == Dead || changed.name == "" {
		return
	}
	f.Changes = append(f.Changes, Change{Event: Event{at + f.between(0.02, 0.2), changed.name}, Value: value, part: changed})
	if f.Outcome == Momentary {
		f.Changes = append(f.Changes, Change{Event: Event{at + max(held, 0.2) + f.between(0.05, 0.4), changed.name}, part: changed})
	}
}

func (f *film) shoot(path string) (err error) {
	encoder := exec.Command("ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgba",
		"-s", fmt.Sprintf("%dx%d", f.size.X, f.size.Y), "-r", strconv.Itoa(f.FPS), "-i", "-",
		"-threads", "1", "-preset", "veryfast", "-crf", strconv.Itoa(25+f.IntN(8)), "-pix_fmt", "yuv420p", "file:"+path)
	encoder.Stderr = os.Stderr
	frames, err := encoder.StdinPipe()
	if err == nil {
		err = encoder.Start()
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, frames.Close(), encoder.Wait()) }()
	degrade := f.sensor()
	for n := 0; float64(n) < f.length*float64(f.FPS) && err == nil; n++ {
		t := float64(n) / float64(f.FPS)
		c, values := f.camera(t), map[string]string{}
		for i, change := range f.Changes {
			left, top, _ := c.project(r3.Add(change.part.centre, r3.Vec{X: -change.part.half.X, Y: change.part.half.Y}))
			right, bottom, _ := c.project(r3.Add(change.part.centre, r3.Vec{X: change.part.half.X, Y: -change.part.half.Y}))
			f.Changes[i].Boxes = append(change.Boxes, core.Box{int(left), int(top), int(math.Ceil(right)), int(math.Ceil(bottom))})
			if t >= change.T {
				values[change.Part] = change.Value
			}
		}
		var picture *image.RGBA
		if picture, err = f.picture(c, values); err == nil {
			const instant = 0.01
			f.hand.draw(picture, c, t)
			x, y, _ := f.camera(t + instant).project(r3.Add(c.Eye, r3.Scale(-c.Eye.Z/c.Ahead.Z, c.Ahead)))
			_, err = frames.Write(degrade(picture, t, (x-float64(f.size.X)/2)/instant, (y-float64(f.size.Y)/2)/instant).Pix)
		}
	}
	return err
}
