package doctor

import (
	"testing"

	"tci/configs"
	"tci/internal/testkit"
)

func TestTheRealLabelReaderFindsTheKeys(t *testing.T) {
	d := newDoctor()
	if !d.Labels(t.Context(), configs.Config{Labels: testkit.Need(t, "TCI_LABELS")}) {
		t.Errorf("got %+v", d.Findings)
	}
}
