package review_test

import (
	"context"
	"fmt"
	"image"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tci/core"
	"tci/core/pix"
	"tci/internal/record"
	"tci/internal/replay"
	"tci/internal/report"
	"tci/internal/review"
	"tci/internal/testkit"
	"tci/perception/labels"
	"tci/perception/video"
	"tci/planner"
	"tci/planner/lmm"
	"tci/scenarios/handheld"
)

func film(t *testing.T, stage *handheld.Stage, outcome handheld.Outcome, seed uint64, linger float64) (string, handheld.Truth) {
	dir := t.TempDir()
	return filepath.Join(dir, "video.mp4"), testkit.Must(handheld.Write(dir, stage, outcome, seed, handheld.Format{Linger: linger}))
}

func follow(t *testing.T, path string) *review.Video {
	clip := testkit.Must(video.Open(t.Context(), path, video.Longest))
	t.Cleanup(clip.Close)
	return &review.Video{
		History: testkit.Must(clip.History(t.Context(), labels.Embedded())), Planner: &planner.Planner{Detector: labels.Embedded()},
		Store: record.Discard{}, Start: time.Unix(1000, 0),
		Tell: func(at time.Duration, topic, text string, _ core.Box) { t.Log(at, topic, text) },
	}
}

func filtered(t *testing.T, path, filter string) string {
	out := filepath.Join(t.TempDir(), "filtered.mp4")
	testkit.Must(exec.Command("ffmpeg", "-i", path, "-vf", filter, "-preset", "ultrafast", "-crf", "16", out).Output())
	return out
}

func cut(t *testing.T, path string, seconds float64) string {
	return filtered(t, path, fmt.Sprintf("trim=end=%.2f", seconds))
}

func judge(t *testing.T, v *review.Video, steps, check string, want core.Verdict) record.Result {
	t.Helper()
	task := testkit.Must(planner.ParseTask("task", fmt.Appendf(nil, "{goal: Go, steps: [%s], checks: [%s]}", steps, check)))
	result := testkit.Must(v.Judge(t.Context(), task.Goal, task))
	if result.Verdict != want {
		t.Errorf("%s, then %s: %s (%s), want %s", steps, check, result.Verdict, result.Reason, want)
	}
	return result
}

func press(key string) string { return fmt.Sprintf("{press: %q}", key) }
func lit(key string) string   { return fmt.Sprintf("{look_at: the %s button, lamp: lit}", key) }

type answerer func(planner.Question) planner.Answer

func (a answerer) Answer(_ context.Context, q planner.Question) (planner.Answer, error) {
	return a(q), nil
}

func TestOnlyTheKeyThatLitIsVerified(t *testing.T) {
	t.Parallel()
	path, truth := film(t, handheld.Lift(handheld.Drawn(), 4), handheld.Success, 4, 0)
	v, key := follow(t, path), truth.Presses[0].Part
	for _, other := range strings.Split("123456789", "") {
		if other != key {
			judge(t, v, press(other), lit(other), core.Unknown)
		}
	}
	judge(t, v, press("Enter")+","+press(key), lit(key), core.Verified)
	judge(t, follow(t, cut(t, path, truth.Changes[0].T-0.02)), press(key), lit(key), core.Unknown)

	t.Run("the record tells it, and judges it alike", func(t *testing.T) {
		run, recorded := testkit.Must(record.Create(t.TempDir(), core.WallClock{}, nil)), *v
		recorded.Store = run
		summary := record.Summary{Actions: testkit.Must(recorded.Narrate(t.Context()))}
		summary.Result = judge(t, &recorded, press(key), lit(key), core.Verified)
		var score handheld.Score
		if score.Add(truth, summary); score.Found != 1 || score.Named != 1 || score.Invented != 0 {
			t.Errorf("got %+v", score)
		}
		if err := run.Write(summary.EventName(), summary); err != nil || run.Close() != nil {
			t.Fatal(err)
		}
		again := testkit.Must(replay.Run(t.Context(), run.Dir, func(planner.Kind) *lmm.Model { return nil }, func(replay.Decision) {}))
		var page strings.Builder
		err := testkit.Must(report.Of(run.Dir)).Write(&page)
		if err != nil || !again.Reproduced || again.Verdict != core.Verified || !strings.Contains(page.String(), "unlit → <b>lit</b>") {
			t.Errorf("got %+v, %v", again, err)
		}
	})

	t.Run("a model gets a few crops, and must look at them", func(t *testing.T) {
		// A model's word alone needs two viewpoints, so the view slides aside once the key is lit.
		v := follow(t, filtered(t, path, "crop=iw-70:ih:'clip((t-2.6)*150,0,70)':0"))
		check := fmt.Sprintf("{look_at: the %s button, ask: Does it glow, answer: yes}", key)
		for name, want := range map[string]core.Verdict{"looks": core.Verified, "hopes": core.Unknown} {
			asked, aided := 0, *v
			reader := answerer(func(q planner.Question) planner.Answer {
				if asked++; q.Crop == (core.Box{}) || q.Brief != nil {
					t.Errorf("asked with the crop %v and the brief %v", q.Crop, q.Brief)
				}
				glows := q.Frame.Captured.After(v.Start.Add(core.Seconds(truth.Changes[0].T)))
				switch crop := pix.Resize(pix.Crop(q.Frame.Image, q.Crop.Rect()), image.Pt(8, 8)); {
				case name == "hopes":
				case slices.Equal(crop.Pix[4:], crop.Pix[:len(crop.Pix)-4]):
					return planner.Answer{Text: core.CannotTell}
				case glows != (q.Kind == planner.Choose):
					return planner.Answer{Text: "no"}
				}
				return planner.Answer{Text: "yes"}
			})
			aided.Planner = &planner.Planner{Detector: labels.Embedded(), Reading: &planner.Source{Name: name, Answerer: reader}}
			if judge(t, &aided, press(key), check, want); asked > 12 {
				t.Errorf("%s was asked %d times", name, asked)
			}
		}
	})
}

func TestAKeyThatDoesNotStayLitIsNotVerified(t *testing.T) {
	t.Parallel()
	path, truth := film(t, handheld.Lift(handheld.Drawn(), 4), handheld.Momentary, 4, 0)
	key := truth.Presses[0].Part
	judge(t, follow(t, path), press(key), lit(key), core.Unknown)
}

func TestSeveralPressesInOneReach(t *testing.T) {
	t.Parallel()
	path, truth := film(t, handheld.Timer(handheld.Drawn(), 3), handheld.Success, 3, 1)
	v := follow(t, path)
	var score handheld.Score
	score.Add(truth, record.Summary{Actions: testkit.Must(v.Narrate(t.Context()))})
	if score.Found != len(truth.Changes) || score.Named != len(truth.Presses) {
		t.Errorf("got %+v", score)
	}
	says := func(text string) string { return fmt.Sprintf("{look_at: the display, says: %q, within: 1s}", text) }
	var steps, expecting []string
	for n, p := range truth.Presses {
		steps = append(steps, press(p.Part))
		expecting = append(expecting, fmt.Sprintf("{press: %q, expect: %s}", p.Part, says(truth.Changes[n].Value)))
	}
	all, first, last := strings.Join(steps, ","), truth.Changes[0].Value, truth.Changes[len(steps)-1].Value
	if got := judge(t, v, strings.Join(expecting, ","), says(last), core.Verified); len(got.Checks) != len(steps)+1 {
		t.Errorf("only %d checks were met", len(got.Checks))
	}
	// Another number is shown until after the deadline.
	judge(t, v, all, says("7:77"), core.Failed)
	judge(t, v, all, `{look_at: the display, says: "7:77", within: 20s}`, core.Unknown)
	// The person may have been about to go on.
	judge(t, v, all+`,{press: Start, count: 9}`, says("7:77"), core.Unknown)
	// It was passed on the way to another number, or was there from the start.
	judge(t, v, steps[0], says(first), core.Failed)
	judge(t, v, all, says("0:00"), core.Failed)
	// A step plainly led to something else.
	expecting[0] = fmt.Sprintf("{press: %q, expect: %s}", truth.Presses[0].Part, says("7:77"))
	judge(t, v, strings.Join(expecting, ","), says(last), core.Unknown)
	judge(t, follow(t, cut(t, path, truth.Presses[0].T-0.05)), all, says("0:00"), core.Unknown)
}
