package configs

import (
	"strings"
	"testing"
	"time"

	"tci/internal/testkit"
)

func TestCapsAreReadAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[Size]int64{
		"20GB": 20e9, "1.5 gb": 1.5e9, "2GiB": 2 << 30, "500M": 500e6, "0": 0,
		"20": -1, "-1GB": -1, "1,5GB": -1, "lots": -1,
	} {
		if got := text.Bytes(); got != want {
			t.Errorf("%s: %d", text, got)
		}
	}
	load := func(keys string) (Config, error) { return Load(testkit.File(t, "c.yaml", "record: {"+keys+"}")) }
	if c := testkit.Must(load("max_age: 30 days, max_size: 1 GB")); c.Record.MaxAge != 720*time.Hour || c.Record.MaxSize.Bytes() != 1e9 {
		t.Errorf("%+v", c.Record)
	}
	for keys, want := range map[string]string{"max_size: 20": "with its unit", "max_age: 3m": "an hour or more", "pictures: panels": "panel"} {
		if _, err := load(keys); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", keys, err)
		}
	}
}
