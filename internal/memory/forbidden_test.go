package memory

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tci/internal/testkit"
)

func TestAPanelThatMayFailToForbidStopsAnArmedRun(t *testing.T) {
	const sound = "version: 1\ntransitions: [{press: Disarm}]\n"
	for text, stops := range map[string]bool{
		sound: false, sound + "forbidden: [disarm]\n": false, sound + "note: Leave it\n": false,
		sound + "forbidden: [Disarm]\nnote: Leave it\n": true, sound + "forbidden: [Disram]\n": true, sound + "frobidden: [Disarm]\n": true,
		sound + "forbid: [Disarm]\n": true, sound + "forbidden: [Disarm\n": true, "version: 9\nforbidden: [Disarm]\n": true,
		"version: 1\nforbidden: [Disarm]\n": true, "": true, "\x00\x00\x00\x00\x00": true,
	} {
		dir := t.TempDir()
		file := filepath.Join(dir, "guard", "panel.yaml")
		if err := os.Mkdir(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		err := testkit.Must(Open(dir)).CheckForbidden()
		if (err != nil) != stops || stops && !strings.Contains(err.Error(), file) {
			t.Errorf("%q: %v", text, err)
		}
	}
}
