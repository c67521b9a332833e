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

func newTeam() (*Failover, *time.Time) {
	now := time.Now()
	return &Failover{Now: func() time.Time { return now }, Say: func(string, string) {}}, &now
}

var (
	errDown = core.Unusable("no Wi-Fi")
	where   = Question{Kind: Point, Frame: blank, Subject: "it"}
)

const xFirst, yFirst = `{"found": true, "box": [250, 500, 500, 1000]}`, `{"found": true, "box": [500, 250, 1000, 500]}`

func TestAFallbackAnswersByItsOwnProfileWhileTheFirstIsDown(t *testing.T) {
	team, now := newTeam()
	remote, local := play("gemini:big", yFirst, errDown), play("ollama:qwen3-vl", xFirst, nil)
	source := team.Fallback(remote.Source, local.Source)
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
		if got := testkit.Must(source.Answer(t.Context(), where)); got.By != c.by || remote.calls != c.calls || got.Box != (core.Box{320, 360, 640, 720}) {
			t.Errorf("question %d: %+v, after %d calls", i+1, got, remote.calls)
		}
	}
	if source.Timeout != remote.Timeout+local.Timeout {
		t.Errorf("the timeout is %s", source.Timeout)
	}
}

func TestWhenAllAreDownEachIsStillTried(t *testing.T) {
	team, _ := newTeam()
	remote, local := play("gemini:big", yFirst, errDown), play("ollama:small", xFirst, core.Unusable("no server"))
	source := team.Fallback(remote.Source, local.Source)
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
	for resting, want := range map[bool]int32{false: 2, true: 7} {
		team, _ := newTeam()
		other := play("ollama:small", xFirst, nil)
		if calls.Store(0); resting {
			team.Rest(other.Source, errDown)
		}
		if _, err := team.Fallback(busy, other.Source).Answer(t.Context(), where); err != nil || calls.Load() != want {
			t.Errorf("with the other resting (%t): %v, after %d calls", resting, err, calls.Load())
		}
	}
}

func TestNoOtherModelIsAskedAfterAStopOrAFaultOfOurOwn(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	for ctx, failure := range map[context.Context]error{stopped: errDown, t.Context(): errors.New("the disk is full")} {
		team, _ := newTeam()
		first, other := play("gemini:big", "", failure), play("ollama:small", xFirst, nil)
		if _, err := team.SecondOpinion(team.Fallback(first.Source, other.Source), other.Source, 1).Answer(ctx, where); !errors.Is(err, failure) || other.calls > 0 {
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
		team, _ := newTeam()
		first := &Source{Name: "first", Timeout: time.Second, Answerer: answerFunc(func(context.Context, Question) (Answer, error) { return c.answer, c.err })}
		second := play("anthropic:big", `{"answer": "off", "text": "off", "found": false}`, nil)
		source := team.SecondOpinion(first, second.Source, 0.7)
		got, _ := source.Answer(t.Context(), Question{Kind: c.kind, Frame: blank, Options: []string{"on", "off"}})
		if (second.calls == 1) != c.asked || (got.By == second.Name) != c.asked || source.Timeout != time.Second+second.Timeout {
			t.Errorf("%+v: got %+v after %d calls", c, got, second.calls)
		}
	}
}

func TestTheFirstAnswerHoldsWhenTheSecondGivesNone(t *testing.T) {
	team, _ := newTeam()
	second := play("anthropic:big", "", errDown)
	source := team.SecondOpinion(play("ollama:small", `{"found": false}`, nil).Source, second.Source, 0.7)
	for range 2 {
		if got, err := source.Answer(t.Context(), where); err != nil || got.By != "ollama:small" || second.calls != 1 {
			t.Errorf("%+v, %v, after %d calls", got, err, second.calls)
		}
	}
}

func TestEvidenceIsPutDownToTheModelThatGaveIt(t *testing.T) {
	team, now := newTeam()
	remote, local, second := play("gemini:big", `{"answer": "on"}`, nil), play("ollama:small", "", nil), play("anthropic:big", `{"answer": "off"}`, nil)
	p := &Planner{Reading: team.SecondOpinion(team.Fallback(remote.Source, local.Source), second.Source, 0.7)}
	for _, c := range []struct {
		outage error
		reply  string
		want   *player
	}{{nil, "", remote}, {errDown, `{"answer": "off"}`, local}, {errDown, `{"answer": "cannot tell"}`, second}, {nil, "", remote}} {
		*now, remote.err, local.reply = now.Add(time.Hour), c.outage, c.reply
		frame := core.Frame{Image: image.NewRGBA(image.Rect(0, 0, 64, 48))}
		if got := testkit.Must(p.Read(t.Context(), frame, core.Check{Cue: core.Lamp, Answers: []string{"on", "off"}}, core.Box{})); got.Source != c.want.Name {
			t.Errorf("%s answered, and the evidence is %+v", c.want.Name, got)
		}
	}
}

func TestARepairOfACutOffReplyGetsMoreRoom(t *testing.T) {
	model := testkit.Must(lmm.New(lmm.Options{Name: "openai:any"}))
	model.Ask = func(_ context.Context, request lmm.Request) (string, error) {
		if request.Receipt.CutOff = request.MaxTokens <= forms[Point].maxTokens || !strings.Contains(request.Prompt, "cut off at the limit"); request.Receipt.CutOff {
			return xFirst[:20], nil
		}
		return xFirst, nil
	}
	if _, err := SourceOf(model).Answer(t.Context(), where); err != nil {
		t.Error(err)
	}
}
