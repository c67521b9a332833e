package nets

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"image"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"tci/core/pix"
	"tci/internal/testkit"
)

// resigned changes a file, and gives it the digest that it would then have had from the recipes.
func resigned(file []byte, from, to string) []byte {
	body := bytes.ReplaceAll(file[:len(file)-2*sha256.Size], []byte(from), []byte(to))
	digest := sha256.Sum256(body)
	return hex.AppendEncode(body, digest[:])
}

func folderWith(t *testing.T, name string, file []byte) string {
	return filepath.Dir(testkit.File(t, name, string(file)))
}

func TestAnUnfitFileGetsAnErrorAndNoAbort(t *testing.T) {
	keys, detector := Embedded().keys.file, Embedded().detector.file
	flipped := slices.Clone(keys)
	flipped[len(keys)/2] ^= 1
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"empty":            {nil, "damaged"},
		"text":             {[]byte("version https://git-lfs.github.com/spec/v1"), "damaged"},
		"cut short":        {keys[:len(keys)/2], "damaged"},
		"one bit":          {flipped, "damaged"},
		"another network":  {detector, `holds the network "detector"`},
		"a later format":   {resigned(keys, `"format": 1`, `"format": 2`), "has format 2"},
		"an unknown layer": {resigned(keys, "Relu", "Rolo"), "OpenCV cannot run it"},
		"no protobuf":      {resigned(keys[len(keys)/2:], "", ""), "OpenCV cannot run it"},
		"another input":    {resigned(detector, `"detector"`, `"keys"    `), "OpenCV cannot run it"},
		"fewer classes":    {resigned(keys, `"A", `, `     `), "its output for an input of"},
	} {
		_, err := Load(folderWith(t, "keys.onnx", c.file))
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "keys.onnx") {
			t.Errorf("%s: %v", name, err)
		}
	}
	dir := t.TempDir()
	if _, err := Load(dir); err == nil || !strings.Contains(err.Error(), "has no detector.onnx") {
		t.Errorf("an empty folder: %v", err)
	}
	if err := os.Mkdir(filepath.Join(dir, "display.onnx"), 0o755); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(dir); err == nil || !strings.Contains(err.Error(), "a plain file") {
		t.Errorf("a folder in place of a file: %v", err)
	}
}

func TestALabsNetworkReplacesOnlyItsOwn(t *testing.T) {
	own := testkit.Must(Load(folderWith(t, "detector.onnx", resigned(Embedded().detector.file, `"key"`, `"tab"`))))
	if !slices.ContainsFunc(own.Detect(panel()), func(d Detection) bool { return d.Kind == "tab" }) {
		t.Error("the folder's detector is not used")
	}
	if own.keys != Embedded().keys || own.Digest() == Embedded().Digest() {
		t.Error("the key reader should be the built-in one, and the digest another")
	}
}

func TestTheWeightsFitTheirBudget(t *testing.T) {
	if n := Embedded(); len(n.detector.file)+len(n.keys.file)+len(n.display.file) > 6e6 {
		t.Error("they are over 6 MB")
	}
}

// seeAll gives each network the boxes that the detector finds.
func seeAll(picture *image.RGBA) (found []Detection, keys []KeyReading, texts []string) {
	found = Embedded().Detect(picture)
	for _, d := range found {
		if d.Kind == Display {
			texts = append(texts, Embedded().ReadDisplay(picture, d.Box).Text)
		} else {
			keys = append(keys, Embedded().ReadKeys(picture, []image.Rectangle{d.Box})...)
		}
	}
	return found, keys, texts
}

func TestSubImagesAreReadLikeCopiesFromManyGoroutines(t *testing.T) {
	picture := panel()
	var group sync.WaitGroup
	for i := range 3 {
		group.Go(func() {
			part := image.Rect(3+i, 5, 220, 200+100*i)
			found, keys, texts := seeAll(picture.SubImage(part).(*image.RGBA))
			want, wantKeys, wantTexts := seeAll(pix.Crop(picture, part))
			for i := range want {
				want[i].Box = want[i].Box.Add(part.Min)
			}
			if len(found) == 0 || !reflect.DeepEqual([]any{found, keys, texts}, []any{want, wantKeys, wantTexts}) {
				t.Errorf("%v gives %v, and its copy %v", part, found, want)
			}
		})
	}
	group.Wait()
}

func TestAnyPictureAndBoxGiveProbabilities(t *testing.T) {
	whole := panel()
	rectangle := func(t *rapid.T) image.Rectangle {
		x, y := rapid.IntRange(-20, 240), rapid.IntRange(-20, 430)
		return image.Rectangle{image.Pt(x.Draw(t, "x1"), y.Draw(t, "y1")), image.Pt(x.Draw(t, "x2"), y.Draw(t, "y2"))}
	}
	rapid.Check(t, func(t *rapid.T) {
		picture, box := whole.SubImage(rectangle(t).Canon()).(*image.RGBA), rectangle(t)
		key, line := Embedded().ReadKeys(picture, []image.Rectangle{box})[0], Embedded().ReadDisplay(picture, box)
		for _, p := range []float64{key.Probability, key.Lit, line.Probability} {
			if !(p >= 0 && p < 1.0001) {
				t.Fatalf("%+v, %+v", key, line)
			}
		}
		if !box.Overlaps(picture.Rect) && (key.Sure || line.Sure || key.Lit != 0.5) {
			t.Fatalf("outside the picture it reads %+v, %+v", key, line)
		}
	})
	for _, part := range []image.Rectangle{{}, image.Rect(5, 5, 6, 6), image.Rect(0, 100, 224, 101), image.Rect(50, 0, 52, 416)} {
		for _, d := range Embedded().Detect(whole.SubImage(part).(*image.RGBA)) {
			if d.Box.Empty() || !d.Box.In(part) {
				t.Errorf("%v is found in %v", d, part)
			}
		}
	}
}

// BenchmarkDetectAndRead finds and reads the keys of a frame at 720p.
func BenchmarkDetectAndRead(b *testing.B) {
	frame, keys := cut(panel(), image.Rect(-258, 0, 482, 416), image.Pt(1280, 720)), 0
	for b.Loop() {
		var boxes []image.Rectangle
		for _, d := range Embedded().Detect(frame) {
			boxes = append(boxes, d.Box)
		}
		keys = len(Embedded().ReadKeys(frame, boxes))
	}
	b.ReportMetric(float64(keys), "keys")
}
