package labels

import (
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strconv"
	"testing"

	"tci/core"
	"tci/core/pix"
	"tci/internal/testkit"
	"tci/perception/nets"
)

func line(text string, box core.Box) core.Label {
	return core.Label{Text: text, Confidence: 0.99, Box: box}
}

// keyAt is a blank key if it has no text.
func keyAt(box image.Rectangle, text string) *part {
	p := &part{kind: core.KindKey, box: core.BoxOf(box), sure: true, key: nets.KeyReading{Name: nets.Blank, Probability: 1, Sure: true}}
	if text != "" {
		p.key.Name, p.lines = text, []core.Label{line(text, core.BoxOf(box.Inset(10)))}
	}
	return p
}

func TestAPlateNeverTakesItsNeighboursButton(t *testing.T) {
	const rows, columns = 3, 3
	cell := func(n, shift int) image.Rectangle {
		return image.Rect(0, 0, 50, 50).Add(image.Pt(n%columns*110+shift, n/columns*100))
	}
	for missed := range rows * columns {
		var plates, blank []*part
		for n := range rows * columns {
			plates = append(plates, keyAt(cell(n, 0), strconv.Itoa(n)))
			if n != missed {
				blank = append(blank, keyAt(cell(n, 55), ""))
			}
		}
		assignButtons(slices.Concat(plates, blank))
		for n, plate := range plates {
			if n == missed && !plate.inert || n != missed && plate.button != core.BoxOf(cell(n, 55)) {
				t.Errorf("without button %d: %+v", missed, plate)
			}
		}
	}
}

func TestACaptionNamesTheKeyOnTheSideThatOthersKeepTo(t *testing.T) {
	for _, offset := range []image.Point{{0, -26}, {0, 54}, {-54, 14}, {54, 14}} {
		var keys []*part
		var lines []core.Label
		for n := range 6 {
			corner := image.Pt(100+n%3*112, 100+n/3*84)
			keys = append(keys, keyAt(image.Rect(0, 0, 50, 50).Add(corner), ""))
			lines = append(lines, line("Name "+strconv.Itoa(n), core.BoxOf(image.Rect(0, 0, 50, 22).Add(corner).Add(offset))))
		}
		parts := withLines(slices.Clone(keys), lines)
		assignButtons(parts)
		for n, caption := range parts[len(keys):] {
			if caption.button != keys[n].box {
				t.Errorf("captions at %v: %+v", offset, caption)
			}
		}
	}
}

func TestACaptionNeverTakesTheNextRowsKeyWhateverIsMissedOrTakenForALamp(t *testing.T) {
	const keys = 6
	cell := func(n int) image.Rectangle { return image.Rect(0, 0, 46, 46).Add(image.Pt(n%3*100, n/3*82)) }
	for missed := range 1 << keys {
		for _, kind := range []core.LabelKind{core.KindKey, core.KindLamp} {
			var parts, captions []*part
			for n := range keys {
				box := core.BoxOf(image.Rect(-4, 40, 50, 65).Add(cell(n).Min))
				captions = append(captions, &part{box: box, sure: true, lines: []core.Label{line("Name", box)}})
				if missed&(1<<n) == 0 {
					parts = append(parts, keyAt(cell(n), ""))
					parts[len(parts)-1].kind = kind
				}
			}
			assignButtons(slices.Concat(parts, captions))
			for n, caption := range captions {
				if caption.button != core.BoxOf(cell(n)) && (caption.button != core.Box{} || missed == 0) {
					t.Fatalf("%ss without %06b: caption %d names %v", kind, missed, n, caption.button)
				}
			}
		}
	}
}

func TestAWallsTilesAreNoButtons(t *testing.T) {
	var parts []*part
	for y := 0; y < 450; y += 150 {
		parts = append(parts, keyAt(image.Rect(320, y+55, 360, y+95), "1"), keyAt(image.Rect(0, y, 300, y+148), ""))
	}
	if assignButtons(parts); slices.ContainsFunc(parts, func(p *part) bool { return p.inert || p.button != core.Box{} }) {
		t.Fatal(parts)
	}
}

func TestANumberOutOfOrderIsDoubted(t *testing.T) {
	var parts []*part
	for n, text := range []string{"27", "20", "29", "30"} {
		parts = append(parts, keyAt(image.Rect(60*n, 0, 60*n+50, 50), text))
	}
	parts[1].lines[0].Confidence = 0.95
	if checkNumberOrder(parts); parts[1].lines[0].Confidence > doubted || parts[2].lines[0].Confidence < certain {
		t.Fatal(parts[1], parts[2])
	}
}

func TestAnUnsureNumberIsBorneOutByItsSeries(t *testing.T) {
	for text, want := range map[string]bool{"6": true, "9": false, "4": false} {
		parts := []*part{keyAt(image.Rect(0, 0, 50, 50), "2"), keyAt(image.Rect(0, 60, 50, 110), "4"), keyAt(image.Rect(0, 120, 50, 170), text)}
		parts[2].lines[0].Confidence = 0.5
		if checkNumberOrder(parts); (parts[2].lines[0].Confidence >= firm) != want {
			t.Errorf("%s after 2 and 4: %+v", text, parts[2])
		}
	}
}

func TestDisplaysThatShowZeroAreKeptAndAreNoKeys(t *testing.T) {
	var parts []*part
	var lines []core.Label
	for x := 0; x < 600; x += 200 {
		parts = append(parts, &part{kind: core.KindDisplay, box: core.Box{x, 0, x + 150, 80}, sure: true})
		lines = append(lines, line("0", core.Box{x + 90, 10, x + 130, 70}))
	}
	parts = withLines(parts, lines)
	markInert(parts)
	if zeros := core.Filter(parts, func(p *part) bool { return len(p.lines) == 1 && p.kind == core.KindDisplay && p.inert }); len(zeros) != 3 {
		t.Fatal(zeros)
	}
}

func TestKeysAndDisplaysThatTheDetectorMixesUpAreToldApart(t *testing.T) {
	display := func(box core.Box) *part { return &part{kind: core.KindDisplay, box: box, sure: true, score: 0.8} }
	screen, light, menu := display(core.Box{600, 80, 1000, 220}), display(core.Box{574, 321, 714, 400}), display(core.Box{767, 306, 995, 420})
	loose := &part{kind: core.KindKey, box: core.Box{540, 60, 1100, 260}}
	lines := []core.Label{
		line("Active", core.Box{774, 119, 972, 190}),
		line("Light", core.Box{583, 330, 694, 387}), line("Menu", core.Box{819, 334, 929, 379}),
	}
	kept := correctKinds([]*part{screen, light, menu, loose}, lines)
	if len(kept) != 3 || screen.kind != core.KindDisplay || light.kind != core.KindKey || menu.kind != core.KindKey {
		t.Errorf("%d parts: %s, %s and %s", len(kept), screen.kind, light.kind, menu.kind)
	}
}

func TestALineOverSeveralKeysIsSplit(t *testing.T) {
	keys := []*part{keyAt(image.Rect(0, 0, 50, 50), ""), keyAt(image.Rect(60, 0, 110, 50), "")}
	pieces := split([]character{{"7", 1, 0.6}, {"1", 1, 1.9}, {"0", 1, 2.3}}, image.Rect(0, 5, 110, 45), keys)
	if len(pieces) != 2 || pieces[0].Text != "7" || pieces[1].Text != "10" || !keys[1].holds(pieces[1]) {
		t.Fatal(pieces)
	}
}

func TestTheTwoReadersAreWeighed(t *testing.T) {
	for _, c := range []struct {
		key  nets.KeyReading
		ocr  core.Label
		want string
	}{
		{nets.KeyReading{Name: "8", Probability: 0.6}, core.Label{Text: "8", Confidence: 0.85}, "8"},
		{nets.KeyReading{Name: "8", Probability: 0.6}, core.Label{}, ""},
		{nets.KeyReading{Name: "8", Probability: 0.99, Sure: true}, core.Label{}, "8"},
		{nets.KeyReading{Name: "8", Probability: 0.99, Sure: true}, core.Label{Text: "3", Confidence: 0.999}, ""},
		{nets.KeyReading{Name: "10", Probability: 0.9, Sure: true}, core.Label{Text: "I/O", Confidence: 0.95}, ""},
		{nets.KeyReading{Name: nets.Blank, Probability: 0.99, Sure: true}, core.Label{Text: "O", Confidence: 0.95}, ""},
		{nets.KeyReading{Name: "up", Probability: 0.99, Sure: true}, core.Label{Text: "A", Confidence: 0.9}, "▲"},
	} {
		got := bestName(&part{key: c.key}, core.Filter([]core.Label{c.ocr}, legible))
		if got.Confidence < firm {
			got.Text = ""
		}
		if got.Text != c.want {
			t.Errorf("%+v: %+v", c, got)
		}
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
