package planner

import (
	"context"
	"errors"
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tci/core"
	"tci/internal/testkit"
	"tci/planner/lmm"
)

// player is a model that gives one reply or error, and counts its calls.
type player struct {
	*Source
	reply string
	err   error
	calls int
}

func play(name, reply string, err error) *player {
	p, model := &player{reply: reply, err: err}, testkit.Must(lmm.New(lmm.Options{Name: name, Timeout: time.Minute}))
	model.Ask = func(context.Context, lmm.Request) (string, error) { p.calls++; return p.reply, p.err }
	p.Source = SourceOf(model)
	return p
}

func newFailover() (*Failover, *time.Time) {
	now := time.Now()
	return &Failover{Now: func() time.Time { return now }, Say: func(string, string) {}}, &now
}

var (
	errDown = core.Unusable("no Wi-Fi")
	where   = Question{Kind: Point, Frame: blank, Subject: "it"}
)

const xFirst, yFirst = `{"found": true, "box": [250, 500, 500, 1000]}`, `{"found": true, "box": [500, 250, 1000, 500]}`

func TestAFallbackAnswersByItsOwnProfileWhileTheFirstIsDown(t *testing.T) {
	failover, now := newFailover()
	remote, local := play("gemini:big", yFirst, errDown), play("ollama:qwen3-vl", xFirst, nil)
	source := failover.Fallback(remote.Source, local.Source)
	for i, c := range []struct {
		after time.Duration
		err   error
		calls int
		by    string
	}{
		{0, errDown, 1, local.Name},
		{29 * time.Second, nil, 1, local.Name},
		{time.Second, errDown, 2, local.Name},
		{59 * time.Second, nil, 2, local.Name},
		{time.Second, nil, 3, remote.Name},
		{0, core.Unusable("%w", lmm.ErrDeclined), 4, local.Name}, // That is no outage.
		{0, nil, 5, remote.Name},
	} {
		*now, remote.err = now.Add(c.after), c.err
		got := testkit.Must(source.Answer(t.Context(), where))
		if got.By != c.by || remote.calls != c.calls || got.Box != (core.Box{320, 360, 640, 720}) {
			t.Errorf("question %d: %+v, after %d calls", i+1, got, remote.calls)
		}
	}
	if source.Timeout != remote.Timeout+local.Timeout {
		t.Errorf("the timeout is %s", source.Timeout)
	}
}

func TestWhenAllAreDownEachIsStillTried(t *testing.T) {
	failover, _ := newFailover()
	remote, local := play("gemini:big", yFirst, errDown), play("ollama:small", xFirst, core.Unusable("no server"))
	source := failover.Fallback(remote.Source, local.Source)
	if _, err := source.Answer(t.Context(), where); !errors.As(err, &core.UnusableError{}) || err.Error() != "no Wi-Fi; then no server" {
		t.Errorf("got %v", err)
	}
	local.err = nil
	p := &Planner{}
	if _, err := p.ask(t.Context(), source, where); err != nil || fmt.Sprint(p.Answers()) != "map[ollama:small:1]" {
		t.Errorf("%v, by %v", err, p.Answers())
	}
}

func TestARateLimitIsWaitedOutOnlyByTheLastThatIsUp(t *testing.T) {
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		calls.Add(1)
		w.Header().Set("Retry-After-Ms", "1")
		w.WriteHeader(http.StatusTooManyRequests)
	}))
	defer server.Close()
	busy := SourceOf(testkit.Must(lmm.New(lmm.Options{Name: "openai:busy", URL: server.URL})))
	for _, c := range []struct {
		backingOff bool
		calls      int32
	}{{false, 2}, {true, 7}} {
		failover, _ := newFailover()
		other := play("ollama:small", xFirst, nil)
		calls.Store(0)
		if c.backingOff {
			failover.BackOff(other.Source, errDown)
		}
		if _, err := failover.Fallback(busy, other.Source).Answer(t.Context(), where); err != nil || calls.Load() != c.calls {
			t.Errorf("with the other backing off (%t): %v, after %d calls", c.backingOff, err, calls.Load())
		}
	}
}

func TestNoOtherModelIsAskedAfterAStopOrAFaultOfOurOwn(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	for ctx, failure := range map[context.Context]error{stopped: errDown, t.Context(): errors.New("the disk is full")} {
		failover, _ := newFailover()
		first, other := play("gemini:big", "", failure), play("ollama:small", xFirst, nil)
		_, err := failover.SecondOpinion(failover.Fallback(first.Source, other.Source), other.Source, 1).Answer(ctx, where)
		if !errors.Is(err, failure) || other.calls > 0 {
			t.Errorf("%v, after %d calls", err, other.calls)
		}
	}
}

func TestTheSecondModelIsAskedOnlyWhenTheFirstIsUnsure(t *testing.T) {
	for _, c := range []struct {
		kind   Kind
		answer Answer
		err    error
		asked  bool
	}{
		{Choose, Answer{Text: "on"}, nil, false},
		{Choose, Answer{Text: "on", Chances: map[string]float64{"on": 0.7}}, nil, false},
		{Choose, Answer{Text: "on", Chances: map[string]float64{"on": 0.69}}, nil, true},
		{Exclude, Answer{Text: core.CannotTell}, nil, true},
		{Transcribe, Answer{Text: "1:00"}, nil, false},
		{Transcribe, Answer{}, nil, true},
		{Point, Answer{Box: core.Box{1, 1, 9, 9}}, nil, false},
		{Point, Answer{}, nil, true},
		{Point, Answer{}, errDown, false},
		{Describe, Answer{}, core.Unusable("%w", ErrUnusableReply), true},
	} {
		failover, _ := newFailover()
		fixed := answerFunc(func(context.Context, Question) (Answer, error) { return c.answer, c.err })
		first := &Source{Name: "first", Timeout: time.Second, Answerer: fixed}
		second := play("anthropic:big", `{"answer": "off", "text": "off", "found": false}`, nil)
		source := failover.SecondOpinion(first, second.Source, 0.7)
		got, _ := source.Answer(t.Context(), Question{Kind: c.kind, Frame: blank, Options: []string{"on", "off"}})
		if (second.calls == 1) != c.asked || (got.By == second.Name) != c.asked || source.Timeout != time.Second+second.Timeout {
			t.Errorf("%+v: got %+v after %d calls", c, got, second.calls)
		}
	}
}

func TestTheFirstAnswerHoldsWhenTheSecondGivesNone(t *testing.T) {
	failover, _ := newFailover()
	second := play("anthropic:big", "", errDown)
	source := failover.SecondOpinion(play("ollama:small", `{"found": false}`, nil).Source, second.Source, 0.7)
	for range 2 {
		if got, err := source.Answer(t.Context(), where); err != nil || got.By != "ollama:small" || second.calls != 1 {
			t.Errorf("%+v, %v, after %d calls", got, err, second.calls)
		}
	}
}

func TestEvidenceIsPutDownToTheModelThatGaveIt(t *testing.T) {
	failover, now := newFailover()
	remote, local := play("gemini:big", `{"answer": "on"}`, nil), play("ollama:small", "", nil)
	second := play("anthropic:big", `{"answer": "off"}`, nil)
	p := &Planner{Reading: failover.SecondOpinion(failover.Fallback(remote.Source, local.Source), second.Source, 0.7)}
	for _, c := range []struct {
		outage error
		reply  string
		want   *player
	}{{nil, "", remote}, {errDown, `{"answer": "off"}`, local}, {errDown, `{"answer": "cannot tell"}`, second}, {nil, "", remote}} {
		*now, remote.err, local.reply = now.Add(time.Hour), c.outage, c.reply
		frame := core.Frame{Image: image.NewRGBA(image.Rect(0, 0, 64, 48))}
		got := testkit.Must(p.Read(t.Context(), frame, core.Check{Cue: core.Lamp, Answers: []string{"on", "off"}}, core.Box{}))
		if got.Source != c.want.Name {
			t.Errorf("%s answered, and the evidence is %+v", c.want.Name, got)
		}
	}
}

func TestARepairOfACutOffReplyGetsMoreRoom(t *testing.T) {
	model := testkit.Must(lmm.New(lmm.Options{Name: "openai:any"}))
	model.Ask = func(_ context.Context, request lmm.Request) (string, error) {
		told := strings.Contains(request.Prompt, "cut off at the limit")
		request.Receipt.CutOff = request.MaxTokens <= replyFormats[Point].maxTokens || !told
		if request.Receipt.CutOff {
			return xFirst[:20], nil
		}
		return xFirst, nil
	}
	if _, err := SourceOf(model).Answer(t.Context(), where); err != nil {
		t.Error(err)
	}
}
