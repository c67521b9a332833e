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
	"tci/internal/testkit"
	"tci/internal/testkit/footage"
)

var (
	hd    = image.Pt(1280, 720)
	epoch = time.Unix(1000, 0)

	pathStride = flag.Uint64("stride", 34, "follow every Nth target of the real photos")
	pathSeed   = flag.Uint64("seed", 0, "varies the camera's paths")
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
		a.reported-a.outside, a.reported, 100-100*float64(a.outside)/float64(a.reported),
		a.lost, a.visible, 100*float64(a.lost)/float64(a.visible))
}

func (a tally) good() bool { return 100*a.outside <= a.reported && 20*a.lost < a.visible }

func follow(picture *image.RGBA, target image.Rectangle, shots []footage.Shot) (count tally) {
	var at *core.Box
	monitor := NewFrameMonitor(nil, MonitorOptions{Every: time.Nanosecond, Report: func(e Event) {
		if e.Kind == At {
			at = &e.Box
		}
	}})
	defer monitor.Close()
	for i, shot := range shots {
		frame, truth := frameAt(i, footage.Film(picture, hd, shot)), shot.Bounds(hd, target)
		if i == 0 {
			must(monitor.Track("target", frame, core.BoxOf(truth)))
		}
		at = nil
		must(monitor.seeFrame(frame))
		x, y := shot.Project(hd, float64(target.Min.X+target.Max.X)/2, float64(target.Min.Y+target.Max.Y)/2)
		if image.Pt(int(x), int(y)).In(frame.Image.Rect) {
			if count.visible++; at == nil {
				count.lost++
			}
		}
		if at != nil {
			// The circle in the button, which no turn of the camera makes larger.
			p := at.Centre()
			if count.reported++; math.Hypot(float64(p[0])-x, float64(p[1])-y) > 0.45*shot.Zoom*float64(min(target.Dx(), target.Dy())) {
				count.outside++
			}
		}
	}
	return count
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func TestATargetIsCarriedThroughShakeApproachBlurAFingerAndAnAbsence(t *testing.T) {
	t.Parallel()
	var all tally
	for seed, labelled := range []bool{true, false} {
		picture, keys := footage.Keypad(labelled)
		key := keys[6+6*seed]
		all.add(follow(picture, key, footage.Path(picture.Rect, key, hd, uint64(seed)+*pathSeed)))
	}
	if t.Log(all); !all.good() {
		t.Fail()
	}
}

// eachRealTarget visits the labelled buttons of the real panels whose number is wanted.
func eachRealTarget(t *testing.T, wanted func(n uint64) bool, visit func(n uint64, name string, photo *image.RGBA, box core.Box)) {
	data, n := testkit.Need(t, "TCI_TESTDATA"), uint64(0)
	for _, set := range []string{"elevators", "coffee-machine"} {
		for line := range strings.Lines(string(testkit.Must(os.ReadFile(filepath.Join(data, set, "grounding.jsonl"))))) {
			var item struct {
				Image string
				Box   core.Box
			}
			if n++; wanted(n) {
				must(json.Unmarshal([]byte(line), &item))
				visit(n, fmt.Sprint(item.Image, item.Box), testkit.Must(LoadPhoto(filepath.Join(data, set, item.Image))), item.Box)
			}
		}
	}
}

func TestTrackingOnRealPanels(t *testing.T) {
	t.Parallel()
	var all tally
	chosen := func(n uint64) bool { return (n+*pathSeed)%*pathStride == 0 }
	eachRealTarget(t, chosen, func(n uint64, name string, photo *image.RGBA, box core.Box) {
		one := follow(photo, box.Rect(), footage.Path(photo.Rect, box.Rect(), hd, n+1000**pathSeed))
		if all.add(one); !one.good() {
			t.Logf("%s: %s", name, one)
		}
	})
	if t.Log(all); !all.good() {
		t.Fail()
	}
}

func TestFewRealButtonsAreHeldUpForTheirView(t *testing.T) {
	t.Parallel()
	all, flawed := 0, 0
	eachRealTarget(t, func(uint64) bool { return true }, func(_ uint64, name string, photo *image.RGBA, box core.Box) {
		flaws := testkit.Must(Flaws(frameAt(0, photo), box))
		if all++; flaws != nil {
			flawed++
			t.Log(name, flaws)
		}
	})
	if t.Logf("%d of %d", flawed, all); flawed > all/10 {
		t.Fail()
	}
}
