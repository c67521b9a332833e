package agent_test

import (
	"context"
	"strings"
	"syscall"
	"testing"
	"time"

	"tci/core"
	"tci/internal/record"
	"tci/internal/testkit"
	"tci/perception/labels"
	"tci/planner"
	"tci/planner/lmm"
	"tci/scenarios/sim"
)

// stopwatch adds up the time by the wall, and the process's time on the CPU.
type stopwatch struct{ wall, cpu time.Duration }

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only on a bad argument.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func (s *stopwatch) start() (stop func()) {
	wall, cpu := time.Now(), cpuTime()
	return func() { s.wall, s.cpu = s.wall+time.Since(wall), s.cpu+cpuTime()-cpu }
}

// timedCamera keeps the time of rendering apart.
type timedCamera struct {
	*sim.Oracle
	others *stopwatch
}

func (c timedCamera) Next(ctx context.Context, after time.Time) (core.Frame, error) {
	defer c.others.start()()
	return c.Oracle.Next(ctx, after)
}

func (c timedCamera) Glance(ctx context.Context, d time.Duration) (core.Frame, error) {
	defer c.others.start()()
	return c.Oracle.Glance(ctx, d)
}

// anyReply parses as the answer to every question of a run.
const anyReply = `{"text": "a panel", "answer": "cannot tell", "found": true, "box": [1, 1, 500, 500], "do": "done",
	"checks": [{"subject": "it", "evidence": "text", "expect": "End"}]}`

// likeAModel has a source's questions put to a recorded model too, which answers at once. So the
// pictures, prompts and parsing are paid for as in a real run, and the source's own time is kept apart.
func (r *room) likeAModel(source *planner.Source, others *stopwatch) {
	model := testkit.Must(lmm.New(lmm.Options{Name: "openai:any"}))
	model.Ask = func(ctx context.Context, request lmm.Request) (string, error) {
		recorded := *model
		recorded.Ask = func(context.Context, lmm.Request) (string, error) { return anyReply, nil }
		r.Log.Store.(*record.Run).Watch(&recorded)
		return recorded.Ask(ctx, request)
	}
	inner, shadow := source.Answerer, planner.SourceOf(model)
	source.Answerer = answerFunc(func(q planner.Question) (planner.Answer, error) {
		if _, err := shadow.Answer(r.t.Context(), q); err != nil {
			return planner.Answer{}, err
		}
		defer others.start()()
		return inner.Answer(r.t.Context(), q)
	})
}

// BenchmarkStep gives the runtime's own time for each step of an open goal at 720p. A step is all
// that follows from one decision: its approach, second opinions, baselines, waits and verification.
func BenchmarkStep(b *testing.B) {
	for _, name := range []string{"light-switch", "microwave", "light-switch/plain", "microwave/plain"} {
		scenario, plain := strings.CutSuffix(name, "/plain")
		b.Run(name, func(b *testing.B) {
			var all, others stopwatch
			var steps, calls int
			for b.Loop() {
				r := enter(b, scenario, sim.Options{})
				r.Camera, r.Log.Say = timedCamera{r.Camera.(*sim.Oracle), &others}, func(string, string) {}
				r.Plain, r.Planner.Detector = plain, labels.Embedded()
				var actions []core.Action
				for _, step := range r.task().Steps {
					actions = append(actions, step.Action)
				}
				r.plan(actions...)
				for _, source := range []*planner.Source{r.Planner.Reading, r.Planner.Pointing, r.Planner.Planning} {
					r.likeAModel(source, &others)
				}
				stop := all.start()
				result, err := r.run(nil)
				if stop(); err != nil || (!plain && result.Verdict != core.Verified) {
					b.Fatalf("%s (%s), %v", result.Verdict, result.Reason, err)
				}
				steps, calls = steps+result.Steps, calls+r.Log.Store.(*record.Run).ModelCalls()
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric((all.wall-others.wall).Seconds()*1000/float64(steps), "ms/step")
			b.ReportMetric((all.cpu-others.cpu).Seconds()*1000/float64(steps), "cpu-ms/step")
			b.ReportMetric(float64(calls)/float64(steps), "calls/step")
		})
	}
}
