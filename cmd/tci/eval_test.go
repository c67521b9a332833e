package main

import (
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"tci/core/pix"
	"tci/internal/testkit"
)

// oneFolder is a SWITCH download of n questions, whose answers are all A.
func oneFolder(t *testing.T, n int) string {
	root := t.TempDir()
	var rows []string
	for i := range n {
		row := `{"id": %d, "query": "Question %[1]d?\nA. grey\nB. red\nC. green\nD. blue", "GT": "A", "query_img_path": "a.jpg"}`
		rows = append(rows, fmt.Sprintf(row, i))
	}
	dir := filepath.Join(root, "vqa_state/img2txt")
	if err := errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(dir+"/vqa.json", []byte(`{"data": [`+strings.Join(rows, ",")+`]}`), 0o600),
		os.WriteFile(dir+"/a.jpg", testkit.Must(pix.JPEG(image.NewRGBA(image.Rect(0, 0, 64, 64)))), 0o600)); err != nil {
		t.Fatal(err)
	}
	return root
}

type scores struct {
	Forms map[string]struct {
		N, Correct, Invalid int
		Accuracy            float64
	}
	ImageAvg float64 `json:"image_avg"`
	Strategy string
}

func TestEvalResumesAfterKill9AndAsksNoAnsweredQuestionAgain(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var hanging atomic.Bool
	answered, release := map[string]int{}, make(chan struct{})
	config := testkit.File(t, "lab.yaml", serveModel(t, func(_, prompt string, _ []byte) (string, error) {
		if strings.Contains(prompt, "Question 3?") && hanging.CompareAndSwap(false, true) {
			<-release
			return "", errors.New("too late")
		}
		mu.Lock()
		defer mu.Unlock()
		answered[prompt]++
		return `{"answer": "A"}`, nil
	}))
	out := t.TempDir()
	args := []string{"eval", "switch", oneFolder(t, 6), "--config", config, "--out", out, "--json", "--strategy"}
	p := start(t, append(args, "plain")...)
	testkit.Eventually(t, "the fourth question", hanging.Load)
	_ = p.signal(syscall.SIGKILL).Wait()
	close(release)

	p = start(t, append(args, "plain")...).exit(statusFine)
	got := decode[scores](t, p.stdout.String())
	resumed := strings.Contains(p.stderr.String(), "3 questions are answered, and 3 are left")
	if got.Forms["vqa_state/img2txt"].Correct != 6 || got.ImageAvg != 100 || got.Strategy != "plain" || !resumed {
		t.Errorf("got %+v, and it said %s", got, &p.stderr)
	}
	mu.Lock()
	defer mu.Unlock()
	for prompt, times := range answered {
		if times != 1 {
			t.Errorf("answered %d times: %s", times, prompt)
		}
	}
	start(t, append(args, "default")...).exit(statusBadInput)
	merged := t.TempDir()
	start(t, "eval", "merge", out, "--out", merged).exit(statusFine)
	if said := start(t, "eval", "compare", out, merged).exit(statusFine).stdout.String(); !strings.Contains(said, "+0.00") {
		t.Error(said)
	}
}

func TestEvalExitsWith4IfEveryRequestFailsAnd2OnBadInput(t *testing.T) {
	t.Parallel()
	data := oneFolder(t, 2)
	config := testkit.File(t, "lab.yaml", serveModel(t, func(string, string, []byte) (string, error) { return "", errors.New("overloaded") }))
	p := start(t, "eval", "switch", data, "--config", config, "--out", "out", "--json").exit(statusUnusable)
	got := decode[scores](t, p.stdout.String())
	if got.Forms["vqa_state/img2txt"].Invalid != 2 {
		t.Errorf("got %+v", got)
	}
	start(t, "eval", "switch", data, "--model", "ollama:m", "--out", "out").exit(statusUnusable)
	for want, args := range map[string][]string{
		"vqa.json":            {"switch", t.TempDir()},
		"merged_sorted.json":  {"omnigui", data},
		"matches no question": {"switch", data, "--only", "vqa_stat"},
		"like 2/8":            {"switch", data, "--shard", "3/2"},
		"five videos":         {"switch", data, "--pictures", "4"},
		"audio,video":         {"omnigui", data, "--without", "sound"},
	} {
		said := start(t, append([]string{"eval", "--config", config, "--out", "out"}, args...)...).exit(statusBadInput).stderr.String()
		if !strings.Contains(said, want) {
			t.Errorf("%v: got %q", args, said)
		}
	}
}
