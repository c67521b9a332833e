package eval

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/singleflight"

	"tci/core/ledger"
	"tci/core/pix"
	"tci/perception"
	"tci/perception/video/sampling"
	"tci/planner/lmm"
)

const (
	// A video's frames are sent no larger than this, since there are many.
	frameSide = 768
	// A decoder of 1080p takes some 60 MB, so only this many run at once.
	decoders = 2
)

type medium int

const (
	photo medium = iota
	video
	sound
)

// mediaCache keeps the frames and sound of each media file in the results' folder, so
// that no file is decoded twice, and the report can show what the model saw.
type mediaCache struct {
	dir      string
	settings Settings
	profile  lmm.Profile
	flights  singleflight.Group
	decoding chan struct{}
}

// prepared is the index.json of one media file. Its paths start from the results' folder.
type prepared struct {
	Pictures []preparedPicture `json:"pictures,omitempty"`
	// Size is that of the stored pictures, and Original that of the upright photo.
	Size, Original image.Point
	Sound          string `json:"sound,omitempty"`
	Heard          string `json:"heard,omitempty"`
}

type preparedPicture struct {
	File string  `json:"file"`
	At   float64 `json:"at"`
}

func byTime(a, b preparedPicture) int { return cmp.Compare(a.At, b.At) }

// skipError is a fault in a question's media. The question is skipped, and the run goes on.
type skipError struct{ error }

func (c *mediaCache) get(ctx context.Context, from folder, name string, kind medium) (prepared, error) {
	path, err := from.resolve(name)
	if err != nil {
		return prepared{}, skipError{err}
	}
	target, _ := filepath.EvalSymlinks(path)
	target, _ = filepath.Abs(target)
	info, err := os.Stat(target)
	if err != nil {
		return prepared{}, skipError{err}
	}
	home := fmt.Sprintf("media/%.10x", sha256.Sum256(fmt.Append(nil, target, info.Size(), info.ModTime().UnixNano(), kind, c.settings)))
	found, err, _ := c.flights.Do(home, func() (any, error) {
		var p prepared
		index := filepath.Join(c.dir, home, "index.json")
		if data, err := os.ReadFile(index); err == nil && json.Unmarshal(data, &p) == nil {
			return p, nil
		}
		c.decoding <- struct{}{}
		defer func() { <-c.decoding }()
		p, err := c.prepare(ctx, path, kind, home)
		if err == nil {
			err = ledger.WriteJSON(index, p)
		}
		return p, err
	})
	return found.(prepared), err
}

func (c *mediaCache) prepare(ctx context.Context, path string, kind medium, home string) (p prepared, err error) {
	var clip sampling.Clip
	switch kind {
	case photo:
		clip.Snapshots = []sampling.Snapshot{{}}
		clip.Snapshots[0].Image, err = perception.LoadPhoto(path)
	case video:
		if c.settings.plain() {
			clip, err = sampling.Read(ctx, path, sampling.Options{Frames: c.settings.Frames, Side: frameSide})
		} else {
			clip.Snapshots, err = keyframes(ctx, path, c.settings.Frames)
		}
	case sound:
		clip, err = sampling.Read(ctx, path, sampling.Options{})
	}
	if err == nil && len(clip.Snapshots) == 0 && clip.Sound == nil {
		wanted := "picture"
		if kind == sound {
			wanted = "sound"
		}
		err = fmt.Errorf("%s has no %s in it", path, wanted)
	}
	if err != nil {
		return p, cmp.Or[error](context.Cause(ctx), skipError{err})
	}
	for i, still := range clip.Snapshots {
		p.Original = still.Image.Rect.Size()
		p.Size = c.profile.Fit(p.Original)
		p.Pictures = append(p.Pictures, preparedPicture{fmt.Sprintf("%s/%d.jpg", home, i+1), still.At.Seconds()})
		err = errors.Join(err, writeJPEG(filepath.Join(c.dir, p.Pictures[i].File), pix.Resize(still.Image, p.Size)))
	}
	p.Heard = describeTones(clip.Beeps)
	if clip.Sound != nil && c.settings.Hears {
		p.Sound = home + "/sound.wav"
		err = errors.Join(err, ledger.WriteBytes(filepath.Join(c.dir, p.Sound), clip.Sound))
	}
	return p, err
}

func writeJPEG(path string, picture *image.RGBA) error {
	jpeg, err := pix.JPEG(picture)
	if err != nil {
		return err
	}
	return ledger.WriteBytes(path, jpeg)
}

func describeTones(beeps []perception.Event) string {
	const most = 12
	var tones []string
	for _, b := range beeps[:min(len(beeps), most)] {
		tones = append(tones, fmt.Sprintf("a tone of %.0f Hz at %.1f s, for %.1f s", b.Hz, b.Time.Sub(time.Time{}).Seconds(), b.Seconds))
	}
	if len(beeps) > most {
		tones = append(tones, fmt.Sprintf("and %d more", len(beeps)-most))
	}
	return cmp.Or(strings.Join(tones, "; "), "none")
}

// frames labels up to n of a video's frames, in order of time.
func (c *mediaCache) frames(p prepared, label string, n int) (frames []shown) {
	chosen := sampling.Spread(p.Pictures, n)
	if !c.settings.plain() {
		chosen = slices.SortedFunc(slices.Values(p.Pictures[:min(n, len(p.Pictures))]), byTime)
	}
	for i, picture := range chosen {
		frames = append(frames, shown{fmt.Sprintf("%s, frame %d of %d, at %.1f s", label, i+1, len(chosen), picture.At), picture.File})
	}
	return frames
}
