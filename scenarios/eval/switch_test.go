package eval

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"image/jpeg"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"tci/core"
	"tci/core/ledger"
	"tci/internal/testkit"
	"tci/planner/lmm"
)

func TestThePapersTaskAveragesFollowFromItsFolders(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		table, row int
		model, key string
		want       float64
	}{{0, 0, "Claude Sonnet 4", "image_avg", 64.44}, {1, 1, "Gemini 2.5 Pro", "video_avg", 61.03}} {
		table, forms := paperTables[c.table], map[string]form{}
		for i, folder := range table.folders {
			forms[folder] = form{N: 10000 * (i + 1), Correct: int(math.Round(table.rows[c.row].figures[i]*100)) * (i + 1)}
		}
		summary := &Summary{figures: map[string]any{}}
		table.tabulate(forms, summary)
		if summary.figures[c.key] != c.want || table.rows[c.row].average() != c.want || table.rows[c.row].model != c.model {
			t.Errorf("%s: got %v and %v", c.model, summary.figures[c.key], table.rows[c.row].average())
		}
	}
}

func TestPlainAsksOnceAndScoresAllNineteenFolders(t *testing.T) {
	t.Parallel()
	s := scripted(t, Switch, fullSwitch(t, 4), Plain, `{"answer": "B"}`)
	s.Workers = 3
	got := s.do()
	if len(got.Forms) != 19 || *got.ImageAvg != 25 || *got.VideoAvg != 25 || got.Valid != 100 ||
		len(got.Missing) != 0 || len(s.requests) != 76 {
		t.Errorf("%d requests, and %+v", len(s.requests), got)
	}
	if f := got.Forms["action/video2video"]; f != (form{4, 1, 0, 25, [2]float64{4.56, 69.94}}) {
		t.Errorf("got %+v", f)
	}
	if prediction := s.file("predictions/script_a_b/final_state/img2img/3.json"); prediction != `"B"` {
		t.Errorf("got %s", prediction)
	}
	if decoded := testkit.Must(os.ReadDir(filepath.Join(s.Out, "media"))); len(decoded) != 2 {
		t.Errorf("two files were prepared %d times", len(decoded))
	}
}

func TestAClipThatQuestionsShareIsDecodedOnce(t *testing.T) {
	t.Parallel()
	s := scripted(t, Switch, fullSwitch(t, 2), Plain, "")
	s.Selection.Only = []string{"video2txt", "video2video"}
	clip := filepath.Join(s.Data, "right_one.mp4")
	info := testkit.Must(os.Stat(clip))
	// From the first request on, the clip looks the same from outside, and cannot be decoded.
	s.reply = func(lmm.Request) (string, error) {
		must(os.WriteFile(clip, make([]byte, info.Size()), 0o644))
		return `{"answer": "A"}`, os.Chtimes(clip, info.ModTime(), info.ModTime())
	}
	if got := s.do(); got.Asked != 14 || got.Valid != 100 || len(got.Skipped) != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestNoAnswerOrFileNameReachesAPrompt(t *testing.T) {
	t.Parallel()
	for _, strategy := range []string{Plain, Default} {
		data := fullSwitch(t, 1)
		s := scripted(t, Switch, data, strategy, `{"answer": "A"}`)
		s.do()
		for _, path := range testkit.Must(filepath.Glob(data + "/*/*/vqa.json")) {
			must(ledger.WriteBytes(path, bytes.ReplaceAll(testkit.Must(os.ReadFile(path)), []byte(`"GT":"A"`), []byte(`"GT":"C"`))))
		}
		other := scripted(t, Switch, data, strategy, `{"answer": "A"}`)
		if *other.do().ImageAvg != 0 || !reflect.DeepEqual(s.requests, other.requests) {
			t.Errorf("%s: the requests depend on the answers", strategy)
		}
		for _, request := range s.requests {
			sent := fmt.Sprintf("%s%s%s", request.Prompt, request.Schema, request.Pictures)
			readerSeesQuestion := request.Kind == "describe" && strings.Contains(sent, "Question")
			if strings.Contains(sent, "right_one") || strings.Contains(sent, "GIVEAWAY") || readerSeesQuestion {
				t.Errorf("%s gives it away: %s", strategy, request.Prompt)
			}
		}
	}
}

func TestFiveVideosFitAndEachFrameIsLabelledInOrder(t *testing.T) {
	t.Parallel()
	s := scripted(t, Switch, fullSwitch(t, 1), Default, `{"answer": "A"}`)
	s.Selection.Only = []string{"action/video2video"}
	s.do()
	question := s.requests[1]
	for i, label := range []string{"Question video", "Option A", "Option B", "Option C", "Option D"} {
		want := fmt.Sprintf("%d. %s, frame 1 of 2, at 0.0 s\n%d. %s, frame 2 of 2, at 4.0 s", 2*i+1, label, 2*i+2, label)
		if !strings.Contains(question.Prompt, want) {
			t.Errorf("no %s in %s", label, question.Prompt)
		}
	}
	if len(question.Pictures) != 10 || !strings.Contains(question.Prompt, `"a test card"`) {
		t.Errorf("%d pictures for %s", len(question.Pictures), question.Prompt)
	}
}

func TestTheDefaultStrategyFindsAFlashThatEvenSpacingMisses(t *testing.T) {
	t.Parallel()
	for strategy, want := range map[string]bool{Plain: false, Default: true} {
		s := scripted(t, Switch, fullSwitch(t, 1), strategy, `{"answer": "A"}`)
		s.Selection.Only = []string{"VQA_task"}
		s.do()
		if got := slices.ContainsFunc(s.requests[len(s.requests)-1].Pictures, func(data []byte) bool {
			picture := testkit.Must(jpeg.Decode(bytes.NewReader(data)))
			r, g, _, _ := picture.At(74, picture.Bounds().Dy()-46).RGBA()
			return r > g+0x8000
		}); got != want {
			t.Errorf("%s: flash %t", strategy, got)
		}
	}
}

func TestFilesAsPeopleHaveThem(t *testing.T) {
	t.Parallel()
	for name, list := range map[string]string{
		"clean":      `{"data": [{"id": 7, "query": "开关?\nA. 开", "GT": "B", "query_img_path": "imgs/图 1.jpg"}]}`,
		"Windows":    "\ufeff{\r\n" + `"data": [{"id": "7", "query": "开关?\r\nA. 开", "GT": " b", "query_img_path": ".\\imgs\\图 1.jpg"}]}` + "\r\n",
		"by id":      `{"data": {"7": {"question": "开关?\nA. 开", "GT": "B.", "image_path": "imgs/图 1.jpg", "query_video_path": null}}}`,
		"plain list": `[{"id": 7.0, "query": "开关?\nA. 开", "gt": "(B)", "img_path": "imgs/图 1.jpg"}]`,
	} {
		root := tree(t, map[string]string{
			"download/SWITCH/vqa_state/img2txt/vqa.json": list, "download/SWITCH/vqa_state/img2txt/imgs/图 1.jpg": "",
			"download/SWITCH/recovery/video2txt/vqa.json": `{"data": []}`,
		})
		s := scripted(t, Switch, root, Plain, "b")
		got := s.do()
		if *got.ImageAvg != 100 || got.VideoAvg != nil || len(got.Missing) != 18 || len(got.Skipped) != 1 ||
			got.skipped("recovery/video2txt") == "" || !strings.Contains(s.requests[0].Prompt, "开关?\nA. 开") {
			t.Errorf("%s: got %+v", name, got)
		}
		s.file("predictions/script_a_b/vqa_state/img2txt/7.json")
	}
}

func TestWhatCannotBeAskedIsNamedAndTheRestIsScored(t *testing.T) {
	t.Parallel()
	outside := tree(t, map[string]string{"private.jpg": ""}) + "/private.jpg"
	want := map[string]string{
		"lfs.jpg": "Git LFS pointer", "gone.jpg": "gone.jpg is missing", "cut.jpg": "cut.jpg is", "link.jpg": "outside the data folder",
		outside: "outside the data folder", "../../../" + outside: "outside the data folder", "": "lacks its query_img_path",
	}
	rows := `{"id": "ok", "query": "q", "GT": "A", "img_path": "a.jpg"}, {"id": "withheld", "query": "q", "img_path": "a.jpg"},
		{"id": "../up", "query": "q", "img_path": "a.jpg"}, {"id": "ok", "query": "q", "img_path": "a.jpg"},
		{"id": "E", "query": "q", "GT": "E", "img_path": "a.jpg"}, 5`
	for name := range want {
		rows += fmt.Sprintf(`, {"id": "%d", "query": "q", "GT": "A", "img_path": %q}`, len(name)*1000+len(want[name]), name)
	}
	const lfs = "version https://git-lfs.github.com/spec/v1\noid sha256:1\n"
	root := tree(t, map[string]string{
		"action/img2txt/vqa.json": `{"data": [` + rows + `]}`, "action/img2txt/a.jpg": "",
		"action/img2txt/lfs.jpg": lfs, "action/img2txt/cut.jpg": samples()["jpg"][:90],
		"action/video2txt/vqa.json": lfs, "final_state/img2txt/vqa.json": "{\n\"data\": [,]}",
	})
	must(os.Symlink(outside, root+"/action/img2txt/link.jpg"))
	s := scripted(t, Switch, root, Plain, "A")
	got := s.do()
	reasons := map[string]string{
		"action/video2txt": "Git LFS pointer", "final_state/img2txt": "vqa.json:2 is not valid JSON",
		"action/img2txt/#3": "unfit", "action/img2txt/#4": "used twice",
		"action/img2txt/E": "not one of A to D", "action/img2txt/#6": "must not be a JSON number",
	}
	for name, reason := range want {
		reasons[fmt.Sprint("action/img2txt/", len(name)*1000+len(reason))] = reason
	}
	for question, reason := range reasons {
		if !strings.Contains(got.skipped(question), reason) {
			t.Errorf("%s: got %q, want %q", question, got.skipped(question), reason)
		}
	}
	if got.Forms["action/img2txt"].N != 1 || got.Withheld != 1 || len(s.requests) != 2 {
		t.Errorf("%d requests, and %+v", len(s.requests), got)
	}

	must(ledger.WriteBytes(root+"/action/img2txt/gone.jpg", []byte(samples()["jpg"])))
	must(ledger.WriteBytes(root+"/final_state/img2txt/vqa.json",
		[]byte(`[{"id": 1, "query": "q", "GT": "A", "img_path": "../../action/img2txt/a.jpg"}]`)))
	if mended := s.do(); len(mended.Skipped) != len(got.Skipped)-2 || len(s.requests) != 2 {
		t.Errorf("once mended: %+v", mended)
	}
}

func TestAHuggingFaceCacheMayLinkToItsBlobs(t *testing.T) {
	t.Parallel()
	const list = `[{"id": 1, "query": "q", "GT": "A", "img_path": "a.jpg"}]`
	root := tree(t, map[string]string{"blobs/1.jpg": "", "snapshots/abc/action/img2txt/vqa.json": list})
	must(os.Symlink("../../../../blobs/1.jpg", root+"/snapshots/abc/action/img2txt/a.jpg"))
	if got := scripted(t, Switch, root+"/snapshots/abc", Plain, "A").do(); got.Asked != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestAFailedRequestCountsAsWrongAndModelTextStaysText(t *testing.T) {
	t.Parallel()
	const hostile = `=cmd|' /c calc'!A1 <script>alert(1)</script> key-1234`
	s := scripted(t, Switch, fullSwitch(t, 3), Plain, "")
	s.Selection.Only, s.Secrets = []string{"vqa_state"}, []string{"key-1234"}
	s.reply = func(lmm.Request) (string, error) {
		if len(s.requests) == 3 {
			return "", core.Unusable("the server fell over")
		}
		return []string{"A", hostile}[len(s.requests)-1], nil
	}
	got := s.do()
	f := got.Forms["vqa_state/img2txt"]
	if f.N != 3 || f.Correct != 1 || f.Invalid != 2 || len(got.Failed) != 1 || got.Failed[0].Question != "vqa_state/img2txt/2" {
		t.Errorf("got %+v", got)
	}
	page, rows := s.file("report.html"), testkit.Must(csv.NewReader(strings.NewReader(s.file("results.csv"))).ReadAll())
	escaped := !strings.Contains(page, "<script") && strings.Contains(page, "&lt;script") && strings.HasPrefix(rows[2][10], "'=cmd")
	if !escaped || strings.Count(page, "<article>") != 2 || !strings.Contains(page, "fell over") {
		t.Errorf("got %q and %s", rows, page)
	}
	if strings.Contains(s.file("results.jsonl")+page, "key-1234") {
		t.Error("a secret shows")
	}
}

func TestFurtherFoldersAreScoredAndOtherFilesListed(t *testing.T) {
	t.Parallel()
	s := scripted(t, Switch, tree(t, map[string]string{
		"extra/pictures/vqa.json": `[{"id": 1, "query": "Which?", "GT": "B", "img_path": "a.jpg",
			"option_imgs_path": ["a.jpg", "a.jpg", "a.jpg", "a.jpg"]}]`,
		"extra/pictures/a.jpg": "", "recovery/video2txt/vqa.json": `{"data": []}`, "recovery/video2txt/openqa.json": `{"data": [{}]}`,
	}), Plain, "The lamp is dark, so the best option is **B**")
	got := s.do()
	if got.Forms["extra/pictures"].Correct != 1 || len(s.requests[0].Pictures) != 5 ||
		!strings.Contains(got.skipped(otherGroup), "openqa.json") ||
		!strings.Contains(got.skipped("recovery/video2txt"), "no multiple-choice rows") {
		t.Errorf("got %+v", got)
	}
}
