package lmm_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tci/internal/testkit"
	"tci/planner/lmm"
)

func TestManualPostsAFolderAndWaitsOutAHalfWrittenReply(t *testing.T) {
	dir := t.TempDir()
	write := func(path, text string) {
		if err := os.WriteFile(filepath.Join(dir, path), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Mkdir(filepath.Join(dir, "0007"), 0o700); err != nil {
		t.Fatal(err)
	}
	write("0007/reply.json", `{"word": "from an earlier run"}`)
	model := testkit.Must(lmm.New(lmm.Options{Name: "manual:" + dir}))
	replies := make(chan string, 1)
	go func() { replies <- testkit.Must(model.Ask(t.Context(), request)) }()

	var posted []byte
	testkit.Eventually(t, "the request", func() bool { posted, _ = os.ReadFile(filepath.Join(dir, "0008/request.txt")); return posted != nil })
	picture := testkit.Must(os.ReadFile(filepath.Join(dir, "0008/picture-1.jpg")))
	whole := strings.HasPrefix(string(posted), request.Prompt) && strings.Contains(string(posted), string(request.Schema))
	if !whole || string(picture) != "jpeg" {
		t.Errorf("posted %s and %q", posted, picture)
	}
	write("0008/reply.json", `{"word": "ST`)
	time.Sleep(3500 * time.Millisecond) // Longer than a reply that is no JSON is given.
	write("0008/reply.json", "\ufeff{\"word\": \"STOP\"}\r\n")
	if got := <-replies; got != `{"word": "STOP"}` || model.Timeout != 10*time.Minute {
		t.Errorf("got %q, with a deadline of %s", got, model.Timeout)
	}
}
