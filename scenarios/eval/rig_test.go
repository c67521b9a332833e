package eval

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"tci/core/ledger"
	"tci/internal/testkit"
	"tci/planner/lmm"
)

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// samples are small media files, made once. The video turns from black to white at 2 s, after a red flash at 1 s.
var samples = sync.OnceValue(func() map[string]string {
	dir, made := testkit.Must(os.MkdirTemp("", "samples")), map[string]string{}
	defer func() { must(os.RemoveAll(dir)) }()
	for name, arguments := range map[string]string{
		"jpg": "-i testsrc=s=200x100 -frames:v 1",
		"mp4": "-i color=black:s=160x90:r=20,drawbox=c=white:t=fill:enable='gte(t,2)'," +
			"drawbox=70:40:8:8:red:t=fill:enable='between(t,0.9,1.25)' -t 4",
		"wav": "-i aevalsrc='0.3*sin(2*PI*2000*t)*between(t,0.5,0.8)' -t 1.5",
	} {
		path := filepath.Join(dir, "a."+name)
		testkit.Must(exec.Command("ffmpeg", append(strings.Fields("-f lavfi "+arguments), path)...).Output())
		made[name] = string(testkit.Must(os.ReadFile(path)))
	}
	return made
})

// tree writes files. One whose content is "" gets the sample of its kind.
func tree(t *testing.T, files map[string]string) string {
	root := t.TempDir()
	for name, content := range files {
		if content == "" {
			content = samples()[strings.TrimPrefix(filepath.Ext(name), ".")]
		}
		must(ledger.WriteBytes(filepath.Join(root, name), []byte(content)))
	}
	return root
}

// fullSwitch has n questions in each of the 19 folders, whose answers go A, B, C, D.
func fullSwitch(t *testing.T, n int) string {
	files := map[string]string{"right_one.jpg": "", "right_one.mp4": ""}
	for _, table := range paperTables {
		for _, folder := range table.folders {
			asked, offered, _ := strings.Cut(filepath.Base(folder), "2")
			name := func(kind string) string {
				return "../../right_one." + map[string]string{"img": "jpg", "video": "mp4"}[kind]
			}
			var rows []map[string]any
			for i := range n {
				row := map[string]any{
					"id": i, "query": fmt.Sprintf("Question %d of %s?", i, folder), "GT": string(rune('A' + i%4)),
					"query_" + asked + "_path": name(asked), "correct_answer": "GIVEAWAY",
				}
				if rows = append(rows, row); offered != "txt" {
					row["option_"+offered+"s_path"] = []string{name(offered), name(offered), name(offered), name(offered)}
				}
			}
			files[folder+"/vqa.json"] = string(testkit.Must(json.Marshal(map[string]any{"data": rows})))
		}
	}
	return tree(t, files)
}

// scriptedRun is a run with a scripted model.
type scriptedRun struct {
	Run
	t        *testing.T
	mu       sync.Mutex
	requests []lmm.Request
	reply    func(lmm.Request) (string, error)
}

func saying(reply string) func(lmm.Request) (string, error) {
	return func(request lmm.Request) (string, error) {
		if request.Kind == "describe" {
			return `{"text": "a test card"}`, nil
		}
		return reply, nil
	}
}

func scripted(t *testing.T, benchmark, data, strategy, reply string) *scriptedRun {
	s := &scriptedRun{t: t, reply: saying(reply), Run: Run{
		Data: data, Out: t.TempDir(), Workers: 1, Progress: func(int, int) func() { return func() {} },
		Settings: Settings{Benchmark: benchmark, Strategy: strategy, Frames: 4, Pictures: 12},
		Model:    testkit.Must(lmm.New(lmm.Options{Name: "manual:" + t.TempDir()})),
	}}
	s.Model.Name = "script:a/b"
	s.Model.Ask = func(_ context.Context, request lmm.Request) (string, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.requests = append(s.requests, request)
		return s.reply(request)
	}
	return s
}

// figures are a summary as a script reads it.
type figures struct {
	Forms           map[string]form
	ImageAvg        *float64 `json:"image_avg"`
	VideoAvg        *float64 `json:"video_avg"`
	Missing         []string
	Asked, Withheld int
	Valid           float64
	Failed, Skipped []Trouble
	Tokens          lmm.Tokens

	omniFigures
	Released         omniFigures `json:"released_scorer"`
	Dimensions, Apps map[string]omniFigures

	N, Hits, Wrong int
	Distance       float64
}

type omniFigures struct{ TM, EM, SR, GP float64 }

func figuresOf(summary *Summary, err error) (f figures) {
	must(json.Unmarshal(testkit.Must(json.Marshal(testkit.Must(summary, err))), &f))
	return f
}

func (s *scriptedRun) do() figures {
	s.requests = nil
	return figuresOf(s.Do(s.t.Context()))
}

func (s *scriptedRun) file(name string) string {
	return string(testkit.Must(os.ReadFile(filepath.Join(s.Out, name))))
}

func (f figures) skipped(question string) string {
	for _, trouble := range f.Skipped {
		if trouble.Question == question {
			return trouble.Reason
		}
	}
	return ""
}
