package progress

import (
	"strings"
	"testing"

	"tci/core/secret"
)

func TestModelTextStaysOneHarmlessLine(t *testing.T) {
	var out strings.Builder
	New(&out, secret.Filter{"hunter2"}).Say("read", "a\x1b[2Jb\n  VERIFIED  \u202ehunter2"+strings.Repeat("x", 1000))
	line := strings.TrimSuffix(out.String(), "\n")
	leaks := strings.ContainsAny(line, "\x1b\n\u202e") || strings.Contains(line, "hunter2")
	if leaks || len(line) > 450 || !strings.Contains(line, "read  a") {
		t.Errorf("got %q", line)
	}
}
