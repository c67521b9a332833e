package doctor

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image/jpeg"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"tci/core"
	"tci/core/progress"
	"tci/internal/testkit"
	"tci/planner"
	"tci/planner/lmm"
)

func newDoctor() *Doctor { return &Doctor{Printer: progress.New(io.Discard, nil)} }

// want returns the finding of a check, which must have the status and the words.
func (d *Doctor) want(t *testing.T, check, status, words string) Finding {
	t.Helper()
	i := slices.IndexFunc(d.Findings, func(f Finding) bool { return f.Check == check })
	if i < 0 {
		t.Fatalf("no %s in %+v", check, d.Findings)
	}
	f := d.Findings[i]
	if f.Status != status || !strings.Contains(f.Detail+"; "+f.Fix, words) || (f.Fix == "") != (status == Pass || status == Skip) {
		t.Errorf("got %+v, and not %s with %q", f, status, words)
	}
	return f
}

// scriptedModel gives boxes in its own convention, whatever the prompt asks for.
type scriptedModel struct {
	pixels, yFirst bool
	// replies are by kind of question, in turn.
	replies  map[string][]string
	failures map[string]error
}

func goodModel() *scriptedModel {
	step := `{"do": "press", "target": %q}`
	return &scriptedModel{replies: map[string][]string{
		"transcribe": {`{"text": "4729"}`, `{"text": "8153"}`},
		"choose":     {`{"answer": "lit"}`, `{"answer": "unlit"}`},
		"checks":     {`{"checks": [{"subject": "the display", "evidence": "text", "expect": "Pouring"}]}`},
		"step":       {fmt.Sprintf(step, `the "Large" key, above Start`), fmt.Sprintf(step, "START")},
	}}
}

func (p *scriptedModel) ask(_ context.Context, request lmm.Request) (string, error) {
	if replies := p.replies[request.Kind]; len(replies) > 0 {
		p.replies[request.Kind] = append(replies[1:], replies[0])
		return replies[0], p.failures[request.Kind]
	}
	box := keys[slices.IndexFunc(keys, func(k core.Region) bool { return strings.Contains(request.Prompt, k.Name) })].Box
	w, h := 1000, 1000
	if p.pixels {
		sent := testkit.Must(jpeg.DecodeConfig(bytes.NewReader(request.Pictures[0])))
		w, h = sent.Width, sent.Height
	}
	x1, y1, x2, y2 := box[0]*w/pictureSize.X, box[1]*h/pictureSize.Y, box[2]*w/pictureSize.X, box[3]*h/pictureSize.Y
	if p.yFirst {
		x1, y1, x2, y2 = y1, x1, y2, x2
	}
	return fmt.Sprintf(`{"found": true, "box": [%d, %d, %d, %d]}`, x1, y1, x2, y2), nil
}

func examine(t *testing.T, p *scriptedModel, own string) (*Doctor, Abilities) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	d := newDoctor()
	open := func(profile string) (*lmm.Model, *planner.Source, error) {
		model := testkit.Must(lmm.New(lmm.Options{Name: "openai:scripted", URL: server.URL, Profile: cmp.Or(profile, own)}))
		model.Ask = p.ask
		return model, planner.SourceOf(model), nil
	}
	return d, d.Model(t.Context(), Candidate{Name: "openai:scripted", Key: "model", Points: true, Plans: true, Open: open})
}

func TestTheConventionIsFoundWhateverTheProfile(t *testing.T) {
	for _, own := range conventions {
		for _, actual := range conventions {
			p := goodModel()
			p.pixels, p.yFirst = actual == "pixels", actual == "gemini"
			d, able := examine(t, p, own)
			status, words := Pass, "4 of 4"
			if own != actual {
				status, words = Fail, "set model.profile to "+actual
			}
			f := d.want(t, "point", status, words)
			want := convention(lmm.Profile{Pixels: p.pixels, YFirst: p.yFirst})
			if f.Facts["convention"] != want || able != (Abilities{true, own == actual, true}) || d.Count(Warn) > 0 {
				t.Errorf("as %s, one of %s is %+v: %+v", own, actual, able, d.Findings)
			}
		}
	}
}

func TestEachWeaknessIsNamed(t *testing.T) {
	const middle, cancel = `{"found": true, "box": [0, 0, 700, 700]}`, `{"do": "press", "target": "Cancel, under Large"}`
	for _, c := range []struct{ profile, kind, reply, check, status, words string }{
		{"generic", "transcribe", `{"text": "1234"}`, "vision", Fail, "a model with vision"},
		{"generic", "transcribe", "Bananas.", "vision", Fail, "a model with vision"},
		{"generic", "choose", `{"answer": "lit"}`, "read", Warn, "1 of 2 lamps"},
		{"generic", "point", middle, "point", Fail, "no other convention fits"},
		{"generic", "point", `{"found": false}`, "point", Fail, "0 of 2"},
		{"reader", "point", middle, "point", Warn, "it cannot"},
		{"reader", "", "", "point", Warn, "set model.profile to generic"},
		{"generic", "step", cancel, "plan", Fail, "0 of 2 steps"},
		{"generic", "step", `{"do": "press", "target": "Large"}`, "plan", Warn, "1 of 2 steps"},
		{"generic", "checks", `{"checks": []}`, "plan", Warn, "unusable"},
		{"reader", "step", cancel, "plan", Warn, "task file"},
		{"reader", "", "", "plan", Warn, "set model.profile to generic"},
	} {
		p := goodModel()
		p.replies[c.kind] = []string{c.reply}
		d, able := examine(t, p, c.profile)
		d.want(t, c.check, c.status, c.words)
		if d.Unusable != (c.check == "vision") || (c.profile == "reader" && (able.Points || able.Plans)) {
			t.Errorf("%+v is %+v, and unusable is %t", c, able, d.Unusable)
		}
	}
}

func TestAServersFailureCountsOnlyWhereARunWouldMeetIt(t *testing.T) {
	p := goodModel()
	p.failures = map[string]error{"checks": core.Unusable("model openai:scripted: it broke; mend it")}
	d, _ := examine(t, p, "generic")
	if f := d.want(t, "plan", Fail, ""); f.Detail != "it broke" || f.Fix != "mend it" || !d.Unusable {
		t.Errorf("got %+v", f)
	}
	d, _ = examine(t, p, "reader")
	if d.want(t, "plan", Warn, "it broke"); d.Unusable {
		t.Error("a reader is unusable for want of a plan")
	}
}
