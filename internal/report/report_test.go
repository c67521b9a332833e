package report

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tci/core"
	"tci/core/pix"
	"tci/internal/testkit"
)

const hostile = `<script>alert(1)</script>\"'`

var lines = strings.ReplaceAll(`{"v":1,"t":0,"event":"start","data":{"armed":true,"time":"2026-01-02T03:04:05Z"}}
{"v":1,"t":0,"event":"goal","data":{"goal":"Make tea X"}}
{"v":1,"t":1,"event":"state","data":{"frame":"frames/1.jpg","source":"m","state":"A kettle X"}}
{"v":1,"t":3,"event":"model","data":{"model":"X","kind":"step",`+
	`"prompt":"Choose X","reply":"Press it X","seconds":2,"pictures":["frames/1.jpg","../secret.jpg"]}}
{"v":1,"t":3,"event":"step","data":{"number":1,"source":"m",`+
	`"step":{"action":{"do":"press","target":"Boil X","count":1},"expected":"It glows X"}}}
{"v":1,"t":4,"event":"ground","data":{"frame":"frames/1.jpg","target":"X","grounding":{"found":true,"box":[20,20,30,30],"source":"labels"}}}
{"v":1,"t":4,"event":"command","data":{"command":{"do":"press","target":"Boil","count":1}}}
{"v":1,"t":9,"event":"result","data":{"outcome":{"status":"finished"},"seconds":5}}
{"v":1,"t":9,"event":"acted","data":{"before":"frames/1.jpg","frame":"frames/1.jpg"}}
{"v":1,"t":9,"event":"from the future","data":7}
{"v":1,"t":10,"event":"evidence","data":{"check":"X",`+
	`"evidence":{"source":"pixels","answer":"lit X","frame":"frames/1.jpg","crop":[1,2,11,22]}}}
{"v":1,"t":10,"event":"verdict","data":{"verdict":"verified","reason":"all met X","checks":[{"status":"met","check":{"subject":"X"}}]}}
`, "X", hostile)

func pageOf(t testing.TB, events string) (string, error) {
	dir, picture := filepath.Join(t.TempDir(), "run"), testkit.Must(pix.JPEG(image.NewRGBA(image.Rect(0, 0, 64, 48))))
	_ = os.MkdirAll(filepath.Join(dir, "frames"), 0o755)
	for name, data := range map[string][]byte{"events.jsonl": []byte(events), "frames/1.jpg": picture, "../secret.jpg": picture} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	page, err := Of(dir)
	if err != nil {
		return "", err
	}
	var html strings.Builder
	if err := page.Write(&html); err != nil || strings.Contains(html.String(), "<script") {
		t.Fatalf("%v\n%s", err, &html)
	}
	return html.String(), nil
}

func TestAStepShowsAllThatHappenedAsText(t *testing.T) {
	html := testkit.Must(pageOf(t, lines))
	_, step, _ := strings.Cut(html, `<span class="number">1</span>`)
	for _, want := range []string{
		"Boil &lt;script&gt;", "A kettle", "It glows", "Choose", "Press it", "lit &lt;", `class="target" x="20" y="20" width="10"`,
		`viewBox="10 10 30 30"`, `viewBox="1 2 10 20"`, "models 2.0 s", "robot 5.0 s", "waiting 3.0 s",
	} {
		if !strings.Contains(step, want) {
			t.Errorf("the step lacks %q", want)
		}
	}
	if n := strings.Count(html, "data:image/jpeg"); n != 1 || strings.Contains(html, "ZgotmplZ") {
		t.Errorf("%d pictures, where there is one in the record", n)
	}
}

func TestARecordOpensWhereverItWasCut(t *testing.T) {
	sent, answered := strings.Index(lines, `{"v":1,"t":9,"event":"result"`), strings.Index(lines, `{"v":1,"t":9,"event":"acted"`)
	for cut := 0; cut < len(lines)-1; cut += 29 {
		html := testkit.Must(pageOf(t, lines[:cut]))
		if !strings.Contains(html, "no verdict") || strings.Contains(html, "may have run") != (cut >= sent-1 && cut < answered-1) {
			t.Errorf("cut at %d: %s", cut, html)
		}
	}
}

func TestAFolderThatIsNoRunIsNamed(t *testing.T) {
	if _, err := Of(t.TempDir()); err == nil || !strings.Contains(err.Error(), "is no run record") {
		t.Fatal(err)
	}
}

func FuzzPage(f *testing.F) {
	f.Add(lines)
	f.Add(`{"event":"findings","data":[{"check":{"evidence":"` + string(core.Motion) + `"}}]}`)
	f.Fuzz(func(t *testing.T, events string) { _, _ = pageOf(t, events) })
}
