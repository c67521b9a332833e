package perception

import (
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tci/core"
	"tci/internal/pix"
	"tci/internal/testkit"
	"tci/internal/testkit/footage"
)

var (
	hd    = image.Pt(1280, 720)
	epoch = time.Unix(1000, 0)

	pathStride = flag.Int("stride", 12, "follow every Nth target of the real photos")
	pathSeed   = flag.Uint64("seed", 0, "varies the camera's paths")
	dump = flag.String("dump", "", "")
)

func frameAt(i int, picture *image.RGBA) core.Frame {
	return core.Frame{Seq: uint64(i + 1), Captured: epoch.Add(time.Duration(i) * time.Second / footage.FPS), Image: picture}
}

// tally counts frames. A target is visible while its middle is in the frame, covered or not.
type tally struct{ visible, lost, reported, outside int }

func (a *tally) add(b tally) {
	a.visible, a.lost, a.reported, a.outside = a.visible+b.visible, a.lost+b.lost, a.reported+b.reported, a.outside+b.outside
}

func (a tally) String() string {
	return fmt.Sprintf("%d of %d reported points inside (%.2f%%), %d of %d visible frames lost (%.2f%%)",
		a.reported-a.outside, a.reported, 100-100*float64(a.outside)/float64(a.reported), a.lost, a.visible, 100*float64(a.lost)/float64(a.visible))
}

func (a tally) good() bool { return 100*a.outside <= a.reported && 20*a.lost < a.visible }

func follow(picture *image.RGBA, target image.Rectangle, shots []footage.Shot) (count tally) {
	var at *core.Box
	eye := NewEye(nil, EyeOptions{Every: time.Nanosecond, Report: func(e Event) {
		if e.Kind == At {
			at = &e.Box
		}
	}})
	defer eye.Close()
	trace := ""
	for i, shot := range shots {
		frame, truth := frameAt(i, footage.Film(picture, hd, shot)), shot.Bounds(hd, target)
		if i == 0 {
			must(eye.Track("target", frame, core.BoxOf(truth)))
		}
		at = nil
		must(eye.seeFrame(frame))
		x, y := shot.Project(hd, float64(target.Min.X+target.Max.X)/2, float64(target.Min.Y+target.Max.Y)/2)
		c := " "
		if image.Pt(int(x), int(y)).In(frame.Image.Rect) {
			c = "."
			if count.visible++; at == nil {
				count.lost++
				c = "L"
			}
		}
		if at != nil {
			// The circle in the button, which no turn of the camera makes larger.
			p := at.Centre()
			if count.reported++; math.Hypot(float64(p[0])-x, float64(p[1])-y) > 0.45*shot.Zoom*float64(min(target.Dx(), target.Dy())) {
				count.outside++
				c = "X"
			}
		}
		if *dump != "" && (c == "L" || c == "X" || i == 0) && (i%6==0) {
			os.WriteFile(fmt.Sprintf("%s/%d_%d_%03d%s.jpg", *dump, target.Min.X, target.Min.Y, i, c), testkit.Must(pix.JPEG(pix.Resize(frame.Image, image.Pt(640, 360)))), 0o644)
		}
		trace += c
	}
	if !count.good() { fmt.Println(trace) }
	return count
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func TestATargetIsCarriedThroughShakeApproachBlurAFingerAndAnAbsence(t *testing.T) {
	var all tally
	for seed := range uint64(4) {
		picture, keys := footage.Keypad(seed%2 == 0)
		key := keys[6+4*seed]
		all.add(follow(picture, key, footage.Path(picture.Rect, key, hd, seed+*pathSeed)))
	}
	if t.Log(all); 100*all.outside > all.reported || 100*all.lost > 15*all.visible {
		t.Fail()
	}
}

func TestTrackingOnRealPanels(t *testing.T) {
	data := testkit.Need(t, "TCI_TESTDATA")
	var all tally
	n := uint64(0)
	for _, set := range []string{"elevators", "coffee-machine"} {
		for line := range strings.Lines(string(testkit.Must(os.ReadFile(filepath.Join(data, set, "grounding.jsonl"))))) {
			var item struct {
				Image string
				Box   core.Box
			}
			if n++; (n+*pathSeed)%uint64(*pathStride) != 0 {
				continue
			}
			must(json.Unmarshal([]byte(line), &item))
			photo := testkit.Must(LoadPhoto(filepath.Join(data, set, item.Image)))
			one := follow(photo, item.Box.Rect(), footage.Path(photo.Rect, item.Box.Rect(), hd, n+1000**pathSeed))
			if all.add(one); !one.good() {
				t.Logf("%s %v: %s", item.Image, item.Box, one)
			}
		}
	}
	if t.Log(all); !all.good() {
		t.Fail()
	}
}
