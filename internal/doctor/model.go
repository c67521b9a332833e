package doctor

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tci/core"
	"tci/planner"
	"tci/planner/lmm"
)

// Candidate is a model of the set-up.
type Candidate struct {
	Name string
	// Key is its section of the config.
	Key string
	// Points and Plans are true if it gets those questions, as far as its profile allows.
	Points, Plans bool
	// Open returns it with a profile, or with its own for "".
	Open func(profile string) (*lmm.Model, *planner.Source, error)
}

// exam puts questions to one model by the loop's own prompts and parsers.
type exam struct {
	*Doctor
	Candidate
	model  *lmm.Model
	source *planner.Source
}

// Abilities are what a model was found to do.
type Abilities struct{ Reads, Points, Plans bool }

// Model returns what the model can do of what it will be asked.
func (d *Doctor) Model(ctx context.Context, c Candidate) (able Abilities) {
	d.begin("model", c.Name)
	e := exam{Doctor: d, Candidate: c}
	var err error
	if e.model, e.source, err = c.Open(""); err == nil {
		err = e.model.Probe(ctx)
	}
	if e.broke(ctx, "server", err) {
		return able
	}
	if e.model.Manual {
		d.add(Finding{Check: "server", Status: Skip, Detail: "a person answers, and is not tested"})
		return Abilities{true, c.Points, c.Plans}
	}
	d.add(Finding{Check: "server", Status: Pass, Detail: "it answers, and the profile is " + e.model.Profile.Family, Facts: facts{"profile": e.model.Profile.Family}})
	if able.Reads, err = e.read(ctx); e.broke(ctx, "vision", err) {
		return able
	}
	if d.States > 0 && e.broke(ctx, "errors", e.rates(ctx, d.States)) {
		return able
	}
	able.Points = c.Points && e.try(ctx, "point", e.model.Profile.Points, e.point)
	able.Plans = c.Plans && e.try(ctx, "plan", e.model.Profile.Plans, e.plan)
	return able
}

// try only warns of an error in what no run would ask of the model.
func (e exam) try(ctx context.Context, check string, asked bool, test func(context.Context) (bool, error)) bool {
	able, err := test(ctx)
	if err != nil && ctx.Err() == nil && !asked {
		e.add(Finding{Check: check, Status: Warn, Detail: "it gave no answer, and its profile keeps it from trying: " + err.Error(), Fix: "name another model in " + check + "_model"})
		return false
	}
	return !e.broke(ctx, check, err) && able
}

func (e exam) broke(ctx context.Context, check string, err error) bool {
	if err != nil && ctx.Err() == nil {
		e.fail(check, err, "look in the server's log, or name another model in "+e.Key+".name")
	}
	return err != nil
}

// ask takes an unusable reply for an empty answer, which is a wrong one.
func ask(ctx context.Context, source *planner.Source, question planner.Question) (planner.Answer, time.Duration, error) {
	start := time.Now()
	answer, err := source.Answer(ctx, question)
	if errors.Is(err, planner.ErrUnusableReply) {
		return planner.Answer{}, time.Since(start), nil
	}
	return answer, time.Since(start), err
}

// read asks each question of a new picture, so that no server's cache flatters the times.
func (e exam) read(ctx context.Context) (bool, error) {
	var numbers, lamps int
	var times []time.Duration
	for _, shown := range []struct{ number, lamp string }{{"4729", "lit"}, {"8153", "unlit"}} {
		frame := drawPanel(shown.number, shown.lamp == "lit")
		text, first, err := ask(ctx, e.source, planner.Question{Kind: planner.Transcribe, Frame: frame, Crop: displayBox, Subject: "the display"})
		if err != nil {
			return false, err
		}
		lamp, second, err := ask(ctx, e.source, lampQuestion(frame))
		if err != nil {
			return false, err
		}
		numbers, lamps, times = numbers+one(core.Says(text.Text, shown.number)), lamps+one(lamp.Text == shown.lamp), append(times, first, second)
	}
	// Lamps can be guessed, and numbers cannot.
	if numbers == 0 {
		return false, core.Unusable("it read neither of two large numbers, so it sees no picture or cannot read; name a model with vision, and give llama-server its --mmproj")
	}
	e.add(Finding{Check: "vision", Status: Pass, Detail: "its answers follow the picture"})
	e.add(Finding{
		Check: "read", Status: unless(numbers+lamps == 4, Warn), Detail: fmt.Sprintf("%d of 2 displays and %d of 2 lamps right", numbers, lamps),
		Fix:   "expect more unknown verdicts; teach the panel, or name a better model in read_model",
		Facts: facts{"able": numbers+lamps == 4, "displays": numbers, "lamps": lamps},
	})
	e.speed(times[0], median(times[1:]))
	return true, nil
}

func (e exam) speed(first, usual time.Duration) {
	e.add(Finding{
		// A plan is several times as long as a reading.
		Check: "speed", Status: unless(usual < e.model.Timeout/5, Warn),
		Detail: fmt.Sprintf("%s a call on a new picture, and %s for the first; the deadline is %s", spell(usual), spell(first), e.model.Timeout),
		Fix:    "raise " + e.Key + ".timeout, or use a smaller model or a faster machine",
		Facts:  facts{"seconds": usual.Seconds(), "first_seconds": first.Seconds()},
	})
}

func one(right bool) int { return map[bool]int{true: 1}[right] }
