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
	// Open returns the model with the named profile, or with its configured one for "".
	Open func(profile string) (*lmm.Model, *planner.Source, error)
}

// modelCheck puts questions to one model by the loop's own prompts and parsers.
type modelCheck struct {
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
	m := modelCheck{Doctor: d, Candidate: c}
	var err error
	if m.model, m.source, err = c.Open(""); err == nil {
		err = m.model.Probe(ctx)
	}
	if m.failed(ctx, "server", err) {
		return able
	}
	if m.model.Manual {
		d.add(Finding{Check: "server", Status: Skip, Detail: "a person answers, and is not tested"})
		return Abilities{true, c.Points, c.Plans}
	}
	profile := m.model.Profile.Family
	d.add(Finding{Check: "server", Status: Pass, Detail: "it answers, and the profile is " + profile, Facts: facts{"profile": profile}})
	if able.Reads, err = m.read(ctx); m.failed(ctx, "vision", err) {
		return able
	}
	if d.States > 0 && m.failed(ctx, "errors", m.rates(ctx, d.States)) {
		return able
	}
	able.Points = c.Points && m.try(ctx, "point", m.model.Profile.Points, m.point)
	able.Plans = c.Plans && m.try(ctx, "plan", m.model.Profile.Plans, m.plan)
	return able
}

// try runs a test. Its error is only a warning if the model's profile keeps runs from asking such questions.
func (m modelCheck) try(ctx context.Context, check string, asked bool, test func(context.Context) (bool, error)) bool {
	able, err := test(ctx)
	if err != nil && ctx.Err() == nil && !asked {
		m.warn(check, "it gave no answer, and its profile keeps it from trying: "+err.Error(), "name another model in "+check+"_model")
		return false
	}
	return !m.failed(ctx, check, err) && able
}

func (m modelCheck) failed(ctx context.Context, check string, err error) bool {
	if err != nil && ctx.Err() == nil {
		m.fail(check, err, "look in the server's log, or name another model in "+m.Key+".name")
	}
	return err != nil
}

// ask times a question. An unusable reply counts as an empty answer, which is a wrong one.
func ask(ctx context.Context, source *planner.Source, question planner.Question) (planner.Answer, time.Duration, error) {
	start := time.Now()
	answer, err := source.Answer(ctx, question)
	if errors.Is(err, planner.ErrUnusableReply) {
		return planner.Answer{}, time.Since(start), nil
	}
	return answer, time.Since(start), err
}

// read asks each question of a new picture, so that no server's cache flatters the times.
func (m modelCheck) read(ctx context.Context) (bool, error) {
	var numbers, lamps int
	var times []time.Duration
	for _, shown := range []struct{ number, lamp string }{{"4729", "lit"}, {"8153", "unlit"}} {
		frame := drawPanel(shown.number, shown.lamp == "lit")
		text, first, err := ask(ctx, m.source, planner.Question{Kind: planner.Transcribe, Frame: frame, Crop: displayBox, Subject: "the display"})
		if err != nil {
			return false, err
		}
		lamp, second, err := ask(ctx, m.source, lampQuestion(frame))
		if err != nil {
			return false, err
		}
		numbers += oneIf(core.Says(text.Text, shown.number))
		lamps += oneIf(lamp.Text == shown.lamp)
		times = append(times, first, second)
	}
	// Lamps can be guessed, and numbers cannot.
	if numbers == 0 {
		return false, core.Unusable("it read neither of two large numbers, so it sees no picture or cannot read; " +
			"name a model with vision, and give llama-server its --mmproj")
	}
	m.add(Finding{Check: "vision", Status: Pass, Detail: "its answers follow the picture"})
	m.add(Finding{
		Check: "read", Status: unless(numbers+lamps == 4, Warn), Detail: fmt.Sprintf("%d of 2 displays and %d of 2 lamps right", numbers, lamps),
		Fix:   "expect more unknown verdicts; teach the panel, or name a better model in read_model",
		Facts: facts{"able": numbers+lamps == 4, "displays": numbers, "lamps": lamps},
	})
	m.speed(times[0], core.Median(times[1:]))
	return true, nil
}

func (m modelCheck) speed(first, usual time.Duration) {
	m.add(Finding{
		// A plan is several times as long as a reading.
		Check: "speed", Status: unless(usual < m.model.Timeout/5, Warn),
		Detail: fmt.Sprintf("%s a call on a new picture, and %s for the first; the deadline is %s",
			formatDuration(usual), formatDuration(first), m.model.Timeout),
		Fix:   "raise " + m.Key + ".timeout, or use a smaller model or a faster machine",
		Facts: facts{"seconds": usual.Seconds(), "first_seconds": first.Seconds()},
	})
}
