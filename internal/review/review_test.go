package review_test

import (
	"context"
	"image"
	"strings"
	"testing"
	"time"

	"tci/core"
	"tci/internal/record"
	"tci/internal/review"
	"tci/internal/testkit"
	"tci/perception"
	"tci/planner"
)

// screens is a label reader for a video whose frames hold their own text.
type screens struct{}

func (screens) Read(_ context.Context, picture *image.RGBA) ([]core.Label, error) {
	return []core.Label{{Text: strings.TrimRight(string(picture.Pix), "\x00"), Confidence: 1, Box: core.Box{0, 0, 4, 4}}}, nil
}

func TestAReviewFollowsTheHandAndKeepsTheRulesOfAVerdict(t *testing.T) {
	task := testkit.Must(planner.LoadTask(testkit.File(t, "task.yaml", `{goal: Brew, steps: [{press: Large, expect: Large cup}, {press: Go}], checks: [{says: Ready, within: 4s}]}`)))
	// A word is a second of video: a hand, or a screen's text. A star is a view from elsewhere.
	for video, want := range map[string]core.Verdict{
		"Menu hand Large_cup hand Busy Ready":                 core.Verified,
		"Menu hand Menu hand Large_cup hand Ready":            core.Verified,
		"Menu hand Large_cup hand Busy Busy Busy Busy Busy":   core.Failed,
		"Menu hand Large_cup hand Busy Busy":                  core.Unknown,
		"Menu hand Large_cup hand":                            core.Unknown,
		"Menu hand Large_cup Ready":                           core.Unknown,
		"Menu hand Small_cup hand Ready":                      core.Unknown,
		"Menu Ready":                                          core.Unknown,
		"Menu hand Large_cup,Ready hand Ready":                core.Unknown,
		"Menu hand Large_cup hand Ready*":                     core.Unknown,
		"Menu hand Large_cup Large_cup* hand Busy Ready*":     core.Verified,
		"Menu hand Small_cup Small_cup Sm Sm Sm Sm Small_cup": core.Failed,
	} {
		words, start := strings.Fields(video), time.Unix(1000, 0)
		outline := perception.Outline{Length: time.Duration(len(words)) * time.Second}
		for i, word := range words {
			if at := time.Duration(i) * time.Second; word == "hand" {
				outline.Reaches = append(outline.Reaches, perception.Reach{Start: at, End: at + time.Second/2, Cut: i == len(words)-1})
			} else {
				outline.Moments = append(outline.Moments, perception.Moment{At: at, Viewpoint: strings.Count(word, "*")})
			}
		}
		run := testkit.Must(record.Create(t.TempDir(), core.WallClock{}, nil))
		result, err := review.Video{
			Outline: outline, Planner: &planner.Planner{Labels: screens{}}, Store: run, Start: start, Tell: func(time.Duration, string, string, core.Box) {},
			Frame: func(at time.Duration) (core.Frame, error) {
				picture := image.NewRGBA(image.Rect(0, 0, 4, 4))
				copy(picture.Pix, words[at/time.Second])
				return core.Frame{Captured: start.Add(at), Image: picture}, nil
			},
		}.Judge(t.Context(), task.Goal, task)
		if _ = run.Close(); err != nil || result.Verdict != want {
			t.Errorf("%s: %s (%s), %v", video, result.Verdict, result.Reason, err)
		}
	}
}
