package labels

import (
	"image"
	"slices"
	"strings"
	"testing"

	"tci/core"
	"tci/internal/testkit"
	"tci/scenarios"
	"tci/scenarios/sim"
)

func TestCTCDropsRepeatsButKeepsDoubleLetters(t *testing.T) {
	var scores []float32
	for _, class := range []int{1, 1, 0, 1, 2, 2, 0} {
		column := make([]float32, 3)
		column[class] = 0.5
		scores = append(scores, column...)
	}
	if line := spell(decodeCTC(scores, []string{"", "a", "b"}), image.Rectangle{}); line.Text != "aab" || line.Confidence != 0.5 {
		t.Fatal(line)
	}
}

func TestTheCharacterListMayBeAFileOfItsOwn(t *testing.T) {
	want := []string{"", "0", "'", "é", " "}
	file := testkit.File(t, "rec.yml", "PostProcess:\n  name: CTCLabelDecode\n  character_dict:\n  - '0'\n  - ''''\n  - é\n")
	for _, embedded := range []string{"0\n'\né\n", ""} {
		if got, err := loadAlphabet(embedded, file); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q, %v", got, err)
		}
	}
}

func TestAMissingFileIsNamed(t *testing.T) {
	if _, err := Open(t.TempDir()); err == nil || !strings.Contains(err.Error(), "det.onnx is missing") {
		t.Fatal(err)
	}
}

func TestReadsADrawnPanelAndPicturesOfAnyShape(t *testing.T) {
	reader := testkit.Must(Open(testkit.Need(t, "TCI_LABELS")))
	defer reader.Close()
	world := testkit.Must(sim.New(testkit.Must(scenarios.Load("microwave", "")), sim.NewClock(), sim.Options{}))
	defer world.Close()
	labels := testkit.Must(reader.Read(t.Context(), world.Picture()))
	for _, want := range []string{"12:00", "Popcorn", "+10 sec", "Stop", "Start"} {
		if !slices.ContainsFunc(labels, func(label core.Label) bool { return label.Text == want }) {
			t.Errorf("%q is not among %v", want, labels)
		}
	}
	for _, size := range []image.Point{{1, 1}, {5000, 2}, {3, 900}} {
		if labels, err := reader.Read(t.Context(), image.NewRGBA(image.Rectangle{Max: size})); err != nil || len(labels) > 0 {
			t.Errorf("%v: %v, %v", size, labels, err)
		}
	}
}
