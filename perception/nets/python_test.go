package nets

import (
	"encoding/json"
	"flag"
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"tci/core"
	"tci/internal/testkit"
	"tci/perception"
)

var trained = flag.String("trained", "", "a folder of networks with their python.json, in place of the built-in ones")

// pythonAnswers are what training/tests/test_go.py gets for testdata/panel.png.
type pythonAnswers struct {
	Outputs []struct {
		Network string
		Box     core.Box
		Size    [2]int
		Values  []float64
	}
	Detections []struct {
		Box                     core.Box
		Kind                    Kind
		Text                    string
		Score, Probability, Lit float64
	}
}

func fromPython(t *testing.T, dir string) (answers pythonAnswers) {
	if err := json.Unmarshal(testkit.Must(os.ReadFile(filepath.Join(dir, "python.json"))), &answers); err != nil {
		t.Fatal(err)
	}
	return answers
}

func panel() *image.RGBA { return testkit.Must(perception.LoadPhoto("testdata/panel.png")) }

func TestOutputsMatchPython(t *testing.T) {
	n, dir := Embedded(), "testdata"
	if *trained != "" {
		n, dir = testkit.Must(Load(*trained)), *trained
	}
	networks, tried := map[string]*network{"detector": n.detector, "keys": n.keys, "display": n.display}, map[string]bool{}
	for _, want := range fromPython(t, dir).Outputs {
		view := cut(panel(), want.Box.Rect(), image.Pt(want.Size[0], want.Size[1]))
		got := networks[want.Network].run(view, want.Network != "detector")
		tried[want.Network] = len(want.Values) == (len(got)+16)/17
		for i, value := range want.Values {
			// Versions of OpenCV round a scaled pixel differently.
			if math.Abs(float64(got[17*i])-value) > 0.03+0.01*math.Abs(value) {
				t.Fatalf("output %d of the %s is %v, and %v in Python", 17*i, want.Network, got[17*i], value)
			}
		}
	}
	if !tried["detector"] || !tried["keys"] || !tried["display"] {
		t.Errorf("outputs of the right length were compared for only %v", tried)
	}
}

func TestDecodingMatchesPython(t *testing.T) {
	n, picture, kinds := Embedded(), panel(), map[Kind]bool{}
	found := n.detectIn(cut(picture, picture.Rect, detectorSize(picture.Rect, nearSide)), picture.Rect, 0)
	for _, want := range fromPython(t, "testdata").Detections {
		kinds[want.Kind] = true
		if !slices.ContainsFunc(found, func(d Detection) bool {
			samePlace := core.BoxOf(d.Box).IoU(core.BoxOf(want.Box.Rect().Intersect(picture.Rect))) > 0.85
			return d.Kind == want.Kind && samePlace && math.Abs(d.Score-want.Score) < 0.02
		}) {
			t.Errorf("%+v is not among %v", want, found)
		}
		switch want.Kind {
		case Key:
			x, y := centre(want.Box.Rect())
			size := want.Box.Rect().Size()
			got := n.keys.spell(n.keys.scoreKey(picture, around(x, y, keyContext*float64(size.X), keyContext*float64(size.Y))))
			otherName := got.Name != want.Text || math.Abs(got.Probability-want.Probability) > 0.03
			if math.Abs(got.Lit-want.Lit) > 0.03 || want.Probability > 0.6 && otherName {
				t.Errorf("%+v is read as %+v", want, got)
			}
		case Display:
			if got := n.display.readLine(picture, want.Box.Rect(), lineCrops[0].stretch); math.Abs(got[want.Text]-want.Probability) > 0.03 {
				t.Errorf("%+v is read as %v", want, got)
			}
		}
	}
	if !kinds[Key] || !kinds[Display] {
		t.Errorf("Python found only %v", kinds)
	}
}
