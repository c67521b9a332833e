package video_test

import (
	"context"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tci/core"
	"tci/internal/testkit"
	"tci/perception"
	"tci/perception/labels"
	"tci/perception/video"
	"tci/scenarios/handheld"
)

func open(t *testing.T, path string) *video.Clip {
	clip := testkit.Must(video.Open(t.Context(), path, video.Longest))
	t.Cleanup(clip.Close)
	return clip
}

func ffmpeg(t *testing.T, name string, args ...string) string {
	path := filepath.Join(t.TempDir(), name)
	testkit.Must(exec.Command("ffmpeg", append(args, path)...).Output())
	return path
}

// blind stands for a detector that misses everything.
type blind struct{}

func (blind) Read(context.Context, *image.RGBA) ([]core.Label, error) { return nil, nil }

func TestADisplayThatNothingDetectsIsFoundByItsChanges(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	truth := testkit.Must(handheld.Write(dir, handheld.Timer(handheld.Drawn(), 3), handheld.Success, 3, handheld.Format{Side: 640}))
	history := testkit.Must(open(t, dir+"/video.mp4").History(t.Context(), blind{}))
	var got []video.Change
	for _, a := range history.Actions {
		got = append(got, a.Changes...)
	}
	if len(got) != len(truth.Changes) {
		for _, c := range got {
			t.Logf("%v at %s: %q to %q", c.Part.Box, c.At, c.Before.Value, c.After.Value)
		}
		t.Fatalf("%d changes, want %d", len(got), len(truth.Changes))
	}
	keyframes := history.Keyframes(12)
	for n, want := range truth.Changes {
		c := got[n]
		if c.After.Value != want.Value || (c.At-core.Seconds(want.T)).Abs() > time.Second/2 {
			t.Errorf("%q at %s, want %q at %.1f s", c.After.Value, c.At, want.Value, want.T)
		}
		if !slices.ContainsFunc(keyframes, func(at time.Duration) bool { return c.After.From <= at && at <= c.After.To }) {
			t.Errorf("none of %v shows %q", keyframes, want.Value)
		}
	}
}

func TestAGIFIsAVideoWhosePicturesLast(t *testing.T) {
	t.Parallel()
	// It has one picture a second.
	path := ffmpeg(t, "a.gif", "-f", "lavfi", "-i", "testsrc=s=160x120:r=1:d=3")
	clip := open(t, path)
	times := testkit.Must(clip.History(t.Context(), nil)).Keyframes(8)
	if clip.Length < 2500*time.Millisecond || len(slices.Compact(slices.Sorted(slices.Values(times)))) != 8 {
		t.Errorf("it lasts %s, with the frames %v", clip.Length, times)
	}
	file := testkit.Must(perception.OpenFile(path, 0, nil))
	defer file.Close()
	if first, later := testkit.Must(file.At(0)), testkit.Must(file.At(time.Second)); slices.Equal(first.Image.Pix, later.Image.Pix) {
		t.Error("as a camera's file, it stands still")
	}
}

func TestVideosOfAnyShapeWithNoPanel(t *testing.T) {
	t.Parallel()
	for _, source := range []string{"color=gray:s=320x180", "color=black:s=2x2", "color=white:s=1500x20", "gradients=s=66x130:seed=1"} {
		history := testkit.Must(open(t, ffmpeg(t, "a.mp4", "-f", "lavfi", "-i", source, "-t", "0.6")).History(t.Context(), labels.Embedded()))
		if history.HasPanel() || len(history.Actions) > 0 || len(history.Keyframes(3)) != 3 {
			t.Errorf("%s: a panel: %t, %d actions, the frames %v", source, history.HasPanel(), len(history.Actions), history.Keyframes(3))
		}
	}
}

func TestAPortraitVideoIsUprightAndKeepsItsOwnPixels(t *testing.T) {
	t.Parallel()
	data := testkit.Must(os.ReadFile(ffmpeg(t, "a.mp4", "-f", "lavfi", "-i", "color=s=2880x200", "-t", "0.2", "-preset", "ultrafast")))
	// The track header's matrix, for a quarter turn.
	copy(data[strings.Index(string(data), "tkhd")+44:], "\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\xff\xff\x00\x00\x00\x00\x00\x00")
	clip := open(t, testkit.File(t, "b.mp4", string(data)))
	whole := core.BoxOf(testkit.Must(clip.Frame(0)).Rect)
	if whole != (core.Box{0, 0, 100, 1440}) || clip.InOriginal(whole) != (core.Box{0, 0, 200, 2880}) {
		t.Errorf("a frame is %v, of %v", whole, clip.InOriginal(whole))
	}
}

func TestBadVideosAreNamed(t *testing.T) {
	t.Parallel()
	for path, want := range map[string]string{
		testkit.File(t, "a.mp4", "words"):                                    "no video that can be read",
		ffmpeg(t, "long.mp4", "-f", "lavfi", "-i", "color=s=64x64:r=1:d=70"): "over the limit of 60 s",
		"missing.mp4": "no such file",
	} {
		_, err := video.Open(t.Context(), path, time.Minute)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func TestARealLampInAHandHeldVideo(t *testing.T) {
	t.Parallel()
	source := filepath.Join(testkit.Need(t, "TCI_TESTDATA"), "power-led-video", "noise_machine_power_led.mp4")
	// The lamp lights at 3.9 s. The video has no caption in these seconds.
	path := ffmpeg(t, "a.mp4", "-ss", "3", "-t", "2", "-i", source, "-preset", "ultrafast")
	history := testkit.Must(open(t, path).History(t.Context(), nil))
	var got []string
	for _, a := range history.Actions {
		for _, c := range a.Changes {
			there := a.Surface.Carry(c.Part.Box, c.At).Gap(core.Box{370, 230, 380, 240}) < 10
			got = append(got, fmt.Sprint(c.After.Value, " at ", c.At.Round(time.Second), " ", there, " ", a.Touch == nil))
		}
	}
	if !slices.Equal(got, []string{"lit at 1s true true"}) {
		t.Errorf("got %q", got)
	}
}
