package eval

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tci/core/ledger"
	"tci/internal/testkit"
	"tci/planner/lmm"
)

func TestAfterACrashAtAnyByteNothingIsAskedTwice(t *testing.T) {
	t.Parallel()
	s := scripted(t, Switch, fullSwitch(t, 2), Default, `{"answer": "A"}`)
	s.Selection.Only = []string{"vqa_state", "ui_grounding"}
	want, all := s.do(), len(s.requests)
	whole := s.file("results.jsonl")
	for length := 0; length < len(whole); length += 97 {
		must(ledger.WriteBytes(filepath.Join(s.Out, "results.jsonl"), []byte(whole[:length])))
		kept := strings.Count(whole[:strings.LastIndex(whole[:length], "\n")+1], `"call"`)
		if got := s.do(); !reflect.DeepEqual(got, want) || len(s.requests) != all-kept {
			t.Fatalf("with %d replies kept, it asked %d of %d and got %+v", kept, len(s.requests), all, got)
		}
	}
}

func TestAQuestionThatIsResumedKeepsItsTokensAndItsRepair(t *testing.T) {
	t.Parallel()
	s := scripted(t, Switch, fullSwitch(t, 1), Default, "")
	s.Selection.Limit = 1
	s.reply = func(request lmm.Request) (string, error) {
		request.Receipt.Tokens, request.Receipt.CutOff = lmm.Tokens{Input: 100, Output: 1}, !strings.Contains(request.Prompt, "cut off")
		if request.Receipt.CutOff {
			return `{"`, nil
		}
		return `{"text": "a wall", "answer": "A"}`, nil
	}
	s.do()
	calls, lines := len(s.requests), strings.SplitAfter(s.file("results.jsonl"), "\n")
	must(ledger.WriteBytes(filepath.Join(s.Out, "results.jsonl"), []byte(strings.Join(lines[:calls], ""))))
	if got := s.do(); calls < 2 || len(s.requests) > 0 || got.Tokens != (lmm.Tokens{Input: 100 * calls, Output: calls}) {
		t.Errorf("after %d calls, it asked %d more and counts %+v", calls, len(s.requests), got.Tokens)
	}
}

func TestAnInterruptedRunReportsWhatItHas(t *testing.T) {
	t.Parallel()
	s := scripted(t, Switch, fullSwitch(t, 1), Plain, "")
	ctx, cancel := context.WithCancel(t.Context())
	s.reply = func(lmm.Request) (string, error) {
		if len(s.requests) > 3 {
			cancel()
		}
		return "A", ctx.Err()
	}
	if summary, err := s.Do(ctx); !errors.Is(err, context.Canceled) || summary.Asked != 3 || len(summary.Failed) > 0 {
		t.Errorf("got %+v, %v", summary, err)
	}
}

func TestWhatWouldChangeResultsIsRefusedOnResuming(t *testing.T) {
	t.Parallel()
	for want, change := range map[string]func(*scriptedRun){
		`strategy was "plain" and is "default"`: func(s *scriptedRun) { s.Settings.Strategy = Default },
		"model was":                             func(s *scriptedRun) { s.Model.Name = "script:other" },
		"frames was 4 and is 5":                 func(s *scriptedRun) { s.Settings.Frames = 5 },
		"is not the one that was answered": func(s *scriptedRun) {
			must(ledger.WriteBytes(s.Data+"/action/img2txt/vqa.json", []byte(`[{"id": 0, "query": "other", "img_path": "../../right_one.jpg"}]`)))
		},
		"another tci is writing": func(s *scriptedRun) {
			j := testkit.Must(ledger.Open[result](s.Out + "/results.jsonl"))
			t.Cleanup(func() { must(j.Close()) })
		},
		"update tci": func(s *scriptedRun) { must(ledger.WriteBytes(s.Out+"/settings.json", []byte(`{"version": 2}`))) },
	} {
		s := scripted(t, Switch, fullSwitch(t, 1), Plain, "A")
		s.Selection.Limit = 1
		s.do()
		before := s.file("results.jsonl")
		change(s)
		if _, err := s.Do(t.Context()); err == nil || !strings.Contains(err.Error(), want) || s.file("results.jsonl") != before {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestShardsMergeToTheWholeAndRescoreNeedsNoModel(t *testing.T) {
	t.Parallel()
	data := fullSwitch(t, 3)
	whole := scripted(t, Switch, data, Plain, "A")
	whole.Selection.Limit = 40
	want, asked := whole.do(), 0
	var dirs []string
	for shard := range 3 {
		s := scripted(t, Switch, data, Plain, "A")
		s.Selection = Selection{Limit: 40, Shard: shard + 1, Shards: 3}
		s.do()
		dirs, asked = append(dirs, s.Out), asked+len(s.requests)
	}
	out := t.TempDir()
	if got := figuresOf(Merge(out, append(dirs, dirs[0]))); !reflect.DeepEqual(got, want) || asked != 40 || len(want.Forms) != 19 {
		t.Errorf("%d asked; got %+v, want %+v", asked, got, want)
	}
	if pictures := testkit.Must(filepath.Glob(out + "/media/*/*.jpg")); len(pictures) == 0 {
		t.Error("the pictures were left behind")
	}
	other := scripted(t, Switch, data, Default, "A")
	other.Selection.Limit = 1
	other.do()
	if _, err := Merge(out, []string{other.Out}); err == nil {
		t.Error("two strategies were merged")
	}

	list := data + "/vqa_state/img2txt/vqa.json"
	must(ledger.WriteBytes(list, bytes.ReplaceAll(testkit.Must(os.ReadFile(list)), []byte(`"GT":"B"`), []byte(`"GT":"A"`))))
	stored, anew := figuresOf(Rescore(out, "")), figuresOf(Rescore(out, data))
	if !reflect.DeepEqual(stored, want) || anew.Forms["vqa_state/img2txt"].Accuracy != 100 {
		t.Errorf("got %+v and %+v", stored, anew)
	}
}

func TestCompareIsPaired(t *testing.T) {
	t.Parallel()
	data := fullSwitch(t, 5)
	a, b := scripted(t, Switch, data, Plain, "B"), scripted(t, Switch, data, Plain, "A")
	a.Selection.Only, b.Selection.Only = []string{"img2txt"}, []string{"img2txt", "img2img"}
	a.do()
	b.do()
	got := testkit.Must(Compare(a.Out, b.Out))
	// By hand: 13/32 - 7/32, give or take 1.96 times the root of (20/32 - (6/32)²) / 32.
	if want := (Paired{30, 6, 12, 6, 12, 20, [2]float64{-7.86, 45.36}}); got.Paired != want || got.Unpaired != 10 {
		t.Errorf("got %+v", got)
	}
}

func TestALimitIsEvenAndOnlyGrows(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		sizes, limit := rapid.SliceOfN(rapid.IntRange(0, 20), 1, 19).Draw(t, "sizes"), rapid.IntRange(1, 300).Draw(t, "limit")
		quotas, more, taken, all := shareOut(sizes, limit), shareOut(sizes, limit+1), 0, 0
		for i, quota := range quotas {
			if taken, all = taken+quota, all+sizes[i]; quota > sizes[i] || quota > more[i] || (quota < sizes[i] && quota < slices.Max(quotas)-1) {
				t.Fatalf("got %v", quotas)
			}
		}
		if taken != min(limit, all) {
			t.Fatalf("got %v", quotas)
		}
	})
}

func TestPointingIsScoredWithASheetOfTheMisses(t *testing.T) {
	t.Parallel()
	var list string
	for _, target := range []string{"hit", "wrong", "absent", "nonsense"} {
		list += fmt.Sprintf(`{"image": "photos\\a.jpg", "target": %q, "box": ["10", 10, 50.0, 30]}`+"\r\n\r\n", target)
	}
	list += `{"image": "photos/a.jpg", "target": "x", "box": [50, 50, 20, 20]}`
	s := scripted(t, Grounding, tree(t, map[string]string{"g.jsonl": "\ufeff" + list, "photos/a.jpg": ""})+"/g.jsonl", Plain, "")
	replies := []string{`{"found": true, "box": [20, 10, 40, 30]}`, `{"found": true, "box": [100, 10, 140, 30]}`, `{"found": false}`, "?"}
	s.reply = func(lmm.Request) (string, error) {
		return replies[len(s.requests)-1], nil
	}
	got := s.do()
	if got.N != 4 || got.Hits != 1 || got.Wrong != 1 || got.Distance != 45 || got.Valid != 75 ||
		!strings.Contains(got.skipped("all/5"), "g.jsonl:9: its box") {
		t.Errorf("got %+v", got)
	}
	if !strings.Contains(s.file("report.html"), `src="misses.jpg"`) || len(s.file("misses.jpg")) < 1000 {
		t.Error("there is no sheet")
	}
}

func FuzzLists(f *testing.F) {
	f.Add(`{"data": [{"id": 1, "query": "q", "GT": "A", "img_path": "a"}]}`)
	f.Add(`[{"episode_id": 1, "step_id": 0, "instruction_en": "q", "image_path": "a", "result_action_type": 0,
		"result_touch_xy": "[1,2]", "image_width": 9, "image_height": 9}]`)
	f.Add(`{"image": "a", "target": "b", "box": [1, 2, 3, 4]}`)
	f.Fuzz(func(t *testing.T, text string) {
		root := tree(t, map[string]string{"a/img2txt/vqa.json": text + " ", "a/dataset_a.json": text + " "})
		for name, path := range map[string]string{Switch: root, OmniGUI: root, Grounding: root + "/a/dataset_a.json"} {
			data := testkit.Must(testkit.Must(benchmarkNamed(name)).open(path))
			for _, q := range data.questions(data.groups()[0]) {
				if q.Problem == "" && (q.ask == nil || q.ID == "") {
					t.Errorf("%s: %+v can neither be asked nor named", name, q)
				}
			}
		}
	})
}
