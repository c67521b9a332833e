package labels

import (
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strconv"
	"testing"

	"tci/core"
	"tci/internal/pix"
	"tci/internal/testkit"
)

func TestAPlateNeverTakesItsNeighboursButton(t *testing.T) {
	const rows, columns = 3, 3
	cell := func(n, shift int) image.Rectangle {
		return image.Rect(0, 0, 50, 50).Add(image.Pt(n%columns*110+shift, n/columns*100))
	}
	for missed := range rows * columns {
		var labels []core.Label
		var blank []image.Rectangle
		for n := range rows * columns {
			labels = append(labels, core.Label{Text: strconv.Itoa(n), Outline: core.BoxOf(cell(n, 0)), Box: core.BoxOf(cell(n, 0).Inset(10))})
			if n != missed {
				blank = append(blank, cell(n, 55))
			}
		}
		pair(labels, blank)
		for n, label := range labels {
			if n == missed && !label.Inert || n != missed && label.Button != core.BoxOf(cell(n, 55)) {
				t.Errorf("without button %d: %+v", missed, label)
			}
		}
	}
}

func TestAWallsTilesAreNoButtons(t *testing.T) {
	var labels []core.Label
	var tiles []image.Rectangle
	for y := 0; y < 450; y += 150 {
		key := core.Box{380, y + 55, 420, y + 95}
		labels, tiles = append(labels, core.Label{Text: "1", Box: key, Outline: key}), append(tiles, image.Rect(0, y, 300, y+148))
	}
	if pair(labels, tiles); slices.ContainsFunc(labels, func(label core.Label) bool { return label.Inert || label.Button != core.Box{} }) {
		t.Fatal(labels)
	}
}

func TestANumberOutOfOrderIsDoubted(t *testing.T) {
	var p page
	for n, text := range []string{"27", "20", "29", "30"} {
		box := core.Box{60 * n, 0, 60*n + 50, 50}
		p.labels = append(p.labels, core.Label{Text: text, Confidence: map[bool]float64{true: 0.95, false: 1}[n == 1], Box: box, Outline: box})
	}
	if p.doubtOutOfOrder(); p.labels[1].Confidence > doubted || p.labels[2].Confidence < sure {
		t.Fatal(p.labels)
	}
}

func TestALabelMayRunUpOrDown(t *testing.T) {
	reader := testkit.Must(Open(testkit.Need(t, "TCI_LABELS")))
	defer reader.Close()
	picture := image.NewRGBA(image.Rect(0, 0, 480, 320))
	draw.Draw(picture, picture.Rect, image.Black, image.Point{}, draw.Src)
	pix.Write(picture, image.Rect(100, 130, 400, 180), "Defrost", color.White)
	for _, quarters := range []int{1, 3} {
		labels := testkit.Must(reader.Read(t.Context(), pix.Turn(picture, quarters)))
		if !slices.ContainsFunc(labels, func(label core.Label) bool { return label.Text == "Defrost" }) {
			t.Errorf("turned %d quarters: %v", quarters, labels)
		}
	}
}
