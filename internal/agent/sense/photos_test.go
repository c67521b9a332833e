package sense

import (
	"bytes"
	"context"
	"encoding/json"
	"image"
	"os"
	"path/filepath"
	"testing"
	"time"

	"tci/core"
	"tci/internal/agent/nav"
	"tci/internal/record"
	"tci/internal/testkit"
	"tci/perception"
	"tci/planner"
	"tci/planner/lmm"
	"tci/verify"
)

// button is a real lift's, in a photo.
type button struct {
	Image, Target string
	Box           core.Box
	Lit           *bool
	frame         core.Frame
}

func (b button) truth() string {
	if *b.Lit {
		return "lit"
	}
	return "unlit"
}

// check is a task file's `lamp:`.
func (b button) check(expect string) core.Check {
	return core.Check{
		Cue: core.Lamp, Subject: b.Target, Question: "Is " + b.Target + " lit or unlit?",
		Answers: []string{"lit", "unlit"}, Expect: []string{expect},
	}
}

// goal hopes for a state.
func (b button) goal(state string) string {
	return "make " + b.Target + map[string]string{"lit": " light up", "unlit": " go dark"}[state]
}

// Answer points at the labelled box, so that only reading is measured.
func (b button) Answer(context.Context, planner.Question) (planner.Answer, error) {
	return planner.Answer{Box: b.Box}, nil
}

var opposite = map[string]string{"lit": "unlit", "unlit": "lit"}

func realButtons(t testing.TB) (buttons []button) {
	dir, photos := filepath.Join(testkit.Need(t, "TCI_TESTDATA"), "elevators"), map[string]*image.RGBA{}
	for line := range bytes.Lines(testkit.Must(os.ReadFile(filepath.Join(dir, "grounding.jsonl")))) {
		var b button
		if err := json.Unmarshal(line, &b); err != nil {
			t.Fatal(err)
		}
		if b.Lit == nil {
			continue
		}
		if photos[b.Image] == nil {
			photos[b.Image] = testkit.Must(perception.LoadPhoto(filepath.Join(dir, b.Image)))
		}
		b.frame = core.Frame{Image: photos[b.Image], Captured: time.Unix(1000, 0)}
		buttons = append(buttons, b)
	}
	return buttons
}

func realModel(t testing.TB) *lmm.Model {
	name, url := testkit.Need(t, "TCI_TEST_MODEL"), testkit.Need(t, "TCI_TEST_MODEL_URL")
	return testkit.Must(lmm.New(lmm.Options{Name: name, URL: url, Timeout: 10 * time.Minute}))
}

// score counts answers about lamps.
type score struct {
	right, darkAsLit, litAsDark, none int
	// by has the right answers of each source.
	by    map[string]int
	spent time.Duration
}

// scores are kept by the name of their row.
type scores struct {
	rows  map[string]*score
	order []string
}

// add counts the answer that read gives, with its source.
func (s *scores) add(row, truth string, read func() (answer, source string)) {
	if s.rows == nil {
		s.rows = map[string]*score{}
	}
	if s.rows[row] == nil {
		s.rows[row], s.order = &score{by: map[string]int{}}, append(s.order, row)
	}
	start, tally := time.Now(), s.rows[row]
	answer, source := read()
	switch tally.spent += time.Since(start); answer {
	case truth:
		tally.right++
		tally.by[source]++
	case "lit":
		tally.darkAsLit++
	case "unlit":
		tally.litAsDark++
	default:
		tally.none++
	}
}

func (s *scores) log(t testing.TB) {
	for _, row := range s.order {
		c := s.rows[row]
		all := c.right + c.darkAsLit + c.litAsDark + c.none
		t.Logf("%-42s %2d of %d right %v, %d dark called lit, %d lit called dark, %d unanswered, %.2f s each",
			row, c.right, all, c.by, c.darkAsLit, c.litAsDark, c.none, c.spent.Seconds()/float64(all))
	}
}

// photo is the Viewer of one picture.
type photo struct {
	Viewer
	frame core.Frame
}

func (p photo) Now() time.Time            { return p.frame.Captured }
func (photo) Viewpoint() int              { return 0 }
func (photo) ViewpointOf(core.View) int   { return 0 }
func (photo) FeedWatchdog(time.Duration)  {}
func (photo) Leave(context.Context) error { return nil }

func (p photo) Look(context.Context, core.View, bool) (nav.Shot, bool, error) {
	return nav.Shot{Frame: p.frame}, true, nil
}

func (photo) Shift(context.Context, core.View, Hint) (nav.Shot, bool, error) {
	return nav.Shot{}, false, nil
}

// examined returns the answer that the judge leans to after one view of a button, and the source that weighs most.
func (b button) examined(t testing.TB, reader *planner.Source, expect string) (answer, source string) {
	c := &Collector{
		Viewer:  photo{frame: b.frame},
		Planner: &planner.Planner{Reading: reader, Pointing: &planner.Source{Name: "the labelled box", Answerer: b}},
		Log:     record.Log{Store: record.Discard{}, Say: func(string, string) {}},
	}
	f := testkit.Must(c.Collect(t.Context(), testkit.Must(c.Open([]core.Check{b.check(expect)}, verify.Full)), false))[0]
	if f.Odds == 1 {
		return core.CannotTell, ""
	}
	return f.Seems(), string(f.Basis[0].Kind)
}

// checkLoopReadings scores the loop's own way to read some buttons. It must get most right, and call no dark one lit.
func checkLoopReadings(t testing.TB, s *scores, reader *planner.Source, buttons []button) {
	const row = "default"
	for _, b := range buttons {
		s.add(row, b.truth(), func() (string, string) { return b.examined(t, reader, b.truth()) })
	}
	if c := s.rows[row]; c.darkAsLit > 0 || c.right*100 < 80*len(buttons) {
		t.Errorf("%+v", *c)
	}
}

// litAndDark are two buttons of one photo.
func litAndDark(t testing.TB) []button { return realButtons(t)[1:3] }

func TestLitOrDarkOnRealPhotos(t *testing.T) {
	checkLoopReadings(t, &scores{}, planner.SourceOf(realModel(t)), litAndDark(t))
}

// BenchmarkLitOrDark compares the loop with the plain strategy, on every button.
func BenchmarkLitOrDark(b *testing.B) {
	buttons, reader := realButtons(b), planner.SourceOf(realModel(b))
	plain := &planner.Planner{Reading: reader}
	for b.Loop() {
		var s scores
		checkLoopReadings(b, &s, reader, buttons)
		for _, key := range buttons {
			truth := key.truth()
			s.add("plain, neutral goal", truth, func() (string, string) {
				check := key.check("lit")
				check.Cue = core.Appearance // So that the model's profile does not reword it.
				return testkit.Must(plain.Read(b.Context(), key.frame, check, core.Box{})).Answer, reader.Name
			})
			s.add("plain, truthful goal", truth, func() (string, string) {
				worked := testkit.Must(plain.Worked(b.Context(), key.frame, key.goal(truth)))
				return map[string]string{"yes": truth, "no": opposite[truth]}[worked], reader.Name
			})
		}
		s.log(b)
	}
}
