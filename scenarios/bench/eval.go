package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"tci/internal/testkit"
)

// The questions share this many clips, each a file of its own.
const clips = 20

// evaluation scores a model that answers at once on 10-second 1080p clips, and then on ten times as many questions.
func (b *bench) evaluation(tci string) {
	dir := testkit.Must(os.MkdirTemp("", "eval"))
	defer func() { testkit.Check(os.RemoveAll(dir)) }()
	first := filepath.Join(dir, "0.mp4")
	testkit.Check(exec.Command("ffmpeg", "-f", "lavfi", "-i", "testsrc2=s=1920x1080:r=30:d=10",
		"-preset", "superfast", "-pix_fmt", "yuv420p", first).Run())
	for i := 1; i < clips; i++ {
		testkit.Check(os.Link(first, filepath.Join(dir, fmt.Sprint(i, ".mp4"))))
	}
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"choices": [{"message": {"content": "{\"text\": \"bars\", \"answer\": \"A\"}"}}]}`)
	}))
	defer model.Close()
	var peaks []float64
	for _, questions := range []int{1500, 15000} {
		writeQuestions(dir, questions)
		out, start := filepath.Join(dir, fmt.Sprint(".out", questions)), time.Now()
		run := exec.Command(tci, "eval", "switch", dir, "--out", out, "--model", "openai:instant", "--model-url", model.URL,
			"--workers", "2", "--frames", "2", "--json")
		var summary struct{ Asked int }
		testkit.Check(json.Unmarshal(testkit.Must(run.Output()), &summary))
		peak := float64(run.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6
		peaks = append(peaks, peak)
		decoded := len(testkit.Must(os.ReadDir(filepath.Join(out, "media"))))
		b.Report(summary.Asked == questions && peak < 500 && peak < 1.05*peaks[0] && decoded == clips,
			"%d questions in %s: peak memory %.0f MB (under 500, and no more than the first); frames kept for %d clips of %d",
			summary.Asked, time.Since(start).Round(time.Second), peak, decoded, clips)
	}
}

// writeQuestions gives one question in fifty four video options too.
func writeQuestions(dir string, questions int) {
	rows := map[string][]string{}
	for i := range questions {
		folder := []string{"action", "final_state", "vqa_task"}[i%3] + "/video2txt"
		clip := func(k int) string { return fmt.Sprintf(`"../../%d.mp4"`, (i+k)%clips) }
		if i%50 == 0 {
			folder = "action/video2video"
		}
		const row = `{"id": %d, "query": "What happens next? %s", "GT": "%c", "query_video_path": %s, "option_videos_path": [%s, %s, %s, %s]}`
		rows[folder] = append(rows[folder], fmt.Sprintf(row,
			i, strings.Repeat("An option. ", 20), 'A'+i%4, clip(0), clip(1), clip(2), clip(3), clip(4)))
	}
	for folder, list := range rows {
		testkit.Check(os.MkdirAll(filepath.Join(dir, folder), 0o755))
		testkit.Check(os.WriteFile(filepath.Join(dir, folder, "vqa.json"), []byte(`{"data": [`+strings.Join(list, ",\n")+`]}`), 0o644))
	}
}
