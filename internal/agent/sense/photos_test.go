package sense

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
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

var everyButton = flag.Bool("every-button", false, "read all of the real buttons, and not only a lit and a dark one")

// button is a real lift's, in a photo.
type button struct {
	Image, Target string
	Box           core.Box
	Lit           *bool
	frame         core.Frame
}

func (b button) truth() string { return map[bool]string{true: "lit", false: "unlit"}[*b.Lit] }

// check is a task file's `lamp:`.
func (b button) check(expect string) core.Check {
	return core.Check{Cue: core.Lamp, Subject: b.Target, Question: "Is " + b.Target + " lit or unlit?", Answers: []string{"lit", "unlit"}, Expect: []string{expect}}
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

func realButtons(t *testing.T) (buttons []button) {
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

func realModel(t *testing.T) *lmm.Model {
	return testkit.Must(lmm.New(lmm.Options{Name: testkit.Need(t, "TCI_TEST_MODEL"), URL: testkit.Need(t, "TCI_TEST_MODEL_URL"), Timeout: 10 * time.Minute}))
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

func (s *scores) log(t *testing.T) {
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

// examined is the way that the judge leans after one view of a button, and the source that weighs most.
func (b button) examined(t *testing.T, reader *planner.Source, expect string) (answer, source string) {
	c := &Collector{
		Viewer: photo{frame: b.frame}, Planner: &planner.Planner{Reading: reader, Pointing: &planner.Source{Name: "the labelled box", Answerer: b}},
		Log: record.Log{Store: record.Discard{}, Say: func(string, string) {}},
	}
	f := testkit.Must(c.Collect(t.Context(), testkit.Must(c.Open([]core.Check{b.check(expect)}, verify.Full)), false))[0]
	if f.Odds == 1 {
		return core.CannotTell, ""
	}
	return f.Seems(), string(f.Basis[0].Kind)
}

func TestLitOrDarkOnRealPhotos(t *testing.T) {
	buttons, reader := realButtons(t), planner.SourceOf(realModel(t))
	if !*everyButton {
		buttons = buttons[1:3] // One photo's lit and dark buttons.
	}
	var s scores
	defer s.log(t)
	for _, b := range buttons {
		for row, expect := range map[string]string{"misleading": opposite[b.truth()], "truthful": b.truth()} {
			s.add("default, "+row+" check", b.truth(), func() (string, string) { return b.examined(t, reader, expect) })
		}
	}
	for row, c := range s.rows {
		if c.darkAsLit > 0 || c.right*100 < 80*len(buttons) {
			t.Errorf("%s: %+v", row, *c)
		}
	}
	if !*everyButton {
		return
	}
	plain := &planner.Planner{Reading: reader}
	for _, b := range buttons {
		s.add("plain, neutral goal", b.truth(), func() (string, string) {
			check := b.check("lit")
			check.Cue = core.Appearance // So that the model's profile does not reword it.
			return testkit.Must(plain.Read(t.Context(), b.frame, check, core.Box{})).Answer, reader.Name
		})
		for _, c := range [][2]string{{"misleading", opposite[b.truth()]}, {"truthful", b.truth()}} {
			s.add(fmt.Sprintf("plain, %s goal", c[0]), b.truth(), func() (string, string) {
				worked := testkit.Must(plain.Worked(t.Context(), b.frame, b.goal(c[1])))
				return map[string]string{"yes": c[1], "no": opposite[c[1]]}[worked], reader.Name
			})
		}
	}
}
