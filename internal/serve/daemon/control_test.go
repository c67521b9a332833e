package daemon_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tci/actuation"
	"tci/core"
	"tci/core/secret"
	"tci/internal/serve/daemon"
	"tci/internal/testkit"
	"tci/internal/testkit/served"
	"tci/planner/lmm"
)

func TestAStopEndsTheRequestAndHoldsUntilReleasedAndArmed(t *testing.T) {
	r := served.Start(t, daemon.Options{Run: served.Endless, Armed: true})
	if err := errors.Join(submit(r, "a"), r.Stop()); err != nil {
		t.Fatal(err)
	}
	if got, s := ending(r, "a"), r.Status(); got.State != daemon.Stopped || !got.Armed || s.Armed {
		t.Errorf("%+v, %+v", got, s)
	}
	if code(r.Arm(true)) != daemon.Latched {
		t.Error("it was armed while latched")
	}
	if err := errors.Join(r.Release(t.Context()), submit(r, "b"), r.Arm(true)); err != nil || r.Status().Running.Armed {
		t.Errorf("releasing, or arming later, armed a request: %v", err)
	}
	if got := testkit.Must(r.Cancel(t.Context(), "b", time.Minute)); got.State != daemon.Cancelled || !r.Status().Armed {
		t.Errorf("got %+v", got)
	}
	got, _, _ := r.Submit(daemon.Order{ID: "dry", Goal: "go", DryRun: true})
	if got.Armed || testkit.Must(r.Cancel(t.Context(), "b", 0)).ID != "b" || r.Status().Running == nil {
		t.Errorf("a dry run was armed, or ended by an old cancel: %+v", got)
	}
	testkit.Must(r.Cancel(t.Context(), "dry", time.Minute))
	if err := errors.Join(submit(r, "c"), r.Arm(false)); err != nil || ending(r, "c").State != daemon.Cancelled {
		t.Errorf("disarming left a request running: %v", err)
	}
}

func TestAStopFromElsewhereDisarms(t *testing.T) {
	r := served.Start(t, daemon.Options{Armed: true, Run: func(ctx context.Context, job *daemon.Job) daemon.Outcome {
		conn := testkit.Must(job.Robot(ctx))
		defer conn.Close()
		_ = actuation.Latch(conn, core.WallClock{}, time.Minute)
		return served.Endless(ctx, job)
	}})
	if _ = submit(r, "a"); ending(r, "a").State != daemon.Stopped || r.Status().Armed {
		t.Errorf("got %+v", r.Status())
	}
}

func TestAStopThatIsNotConfirmedSaysSoAndStillDisarms(t *testing.T) {
	t.Parallel()
	var down atomic.Bool
	model := func(context.Context) error {
		if !down.Swap(true) {
			return errors.New("key hunter2 refused")
		}
		return nil
	}
	models := map[string]func(context.Context) error{"m": model}
	r := served.Start(t, daemon.Options{Run: served.Endless, Armed: true, Secrets: secret.Filter{"hunter2"}, Models: models})
	testkit.Eventually(t, "the model to come back", func() bool { return r.Status().Healthy })
	if !slices.ContainsFunc(r.Events(0), func(e daemon.Event) bool { return e.Text == "down: key *** refused" }) {
		t.Errorf("got %+v", r.Events(0))
	}
	r.Unplug()
	if err := r.Stop(); code(err) != daemon.Unavailable || !strings.Contains(err.Error(), "stop button") || r.Status().Armed {
		t.Errorf("got %v", err)
	}
	testkit.Eventually(t, "the robot to be missed", func() bool { return !r.Status().Parts[1].OK })
}

func TestOnlyTheOpenQuestionIsAnsweredAndOnlyOnce(t *testing.T) {
	model := testkit.Must(lmm.New(lmm.Options{Name: "manual:" + t.TempDir()}))
	r := served.Start(t, daemon.Options{Run: func(ctx context.Context, job *daemon.Job) daemon.Outcome {
		approve := func() bool {
			return job.Approve(ctx, core.Action{Verb: core.Press, Target: "Start"}, image.NewRGBA(image.Rect(0, 0, 8, 8)), core.Box{1, 1, 4, 4})
		}
		first, second := approve(), approve()
		text, _ := job.Ask(ctx, "Is there a cup?")
		job.Offer(model)
		reply, _ := model.Ask(ctx, lmm.Request{Kind: "choose", Schema: []byte("{}")})
		return daemon.Outcome{Reason: fmt.Sprintln(first, second, text, reply, approve())}
	}})
	_ = submit(r, "a")
	earlier := "none"
	for _, answer := range []daemon.Answer{
		{Yes: new(true)}, {Yes: new(false)}, {Text: new("yes")}, {Reply: json.RawMessage(`{"answer":"lit"}`)},
	} {
		testkit.Eventually(t, "a question", func() bool { return r.Status().Question != nil })
		id := r.Status().Question.ID
		if code(r.Answer(earlier, answer)) != daemon.NotFound || code(r.Answer(id, daemon.Answer{})) != daemon.Invalid {
			t.Error("a late or an empty answer was taken")
		}
		if err := r.Answer(id, answer); err != nil || code(r.Answer(id, answer)) != daemon.NotFound {
			t.Errorf("got %v", err)
		}
		earlier = id
	}
	testkit.Eventually(t, "the last question", func() bool { return r.Status().Question != nil })
	got := testkit.Must(r.Cancel(t.Context(), "a", time.Minute))
	if got.Reason != "true false yes {\"answer\":\"lit\"} false\n" || r.Status().Question != nil {
		t.Errorf("got %+v", got)
	}
}

func TestEventsComeInOrderAndAReaderThatLagsLosesOnlyTheOldest(t *testing.T) {
	r := served.Start(t, daemon.Options{Run: served.Endless})
	_ = submit(r, "a")
	first, seen := r.Latest(), 0
	for i := range 2500 {
		r.Say("count", fmt.Sprint(i))
	}
	latest := first
	for event := range r.Follow(t.Context(), first) {
		if seen++; (seen > 1 && event.ID != latest+1) || event.Text == "2499" {
			break
		}
		latest = event.ID
	}
	if seen < 990 || seen > 1000 || len(r.Events(r.Latest()+5)) != 1000 {
		t.Errorf("it saw %d", seen)
	}
}
