package trials

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"tci/configs"
	"tci/core/ledger"
	"tci/internal/memory"
	"tci/scenarios/sim"
	"tci/scenarios/standin"
)

// Run is a set of trials. Starting it again with the same Out resumes it.
type Run struct {
	// Scenarios are files, folders or bundled names. Data is the folder of photos.
	Scenarios []string
	Data      string
	// Each scenario is run with so many Seeds, counting from First.
	First uint64
	Seeds int
	Shard ledger.Shard
	Jobs  int
	// World needs no Seed or Vary.
	World sim.Options
	// NoStarts starts each scenario from its state, whatever the seed.
	NoStarts bool
	Roles    Roles
	Plain    bool
	// Goal, if set, replaces the scenarios' own words.
	Goal string
	// Memory, if set, is shared by all episodes, and changed by them unless NoLearning is set.
	Memory     *memory.Memory
	NoLearning bool
	// Visits, above 1, runs each episode so often. Without Memory, each gets an empty one of its own.
	Visits int
	// Config gives the limits, and the settings in a record.
	Config configs.Config
	// Out is the results' folder, and Records gets each episode's run record. Either may be empty.
	Out, Records string

	// Say, if set, hears the loop's narration and the truth.
	Say func(topic, text string)
	// Begin, if set, is told how many episodes are left, and returns what to call as each ends.
	Begin func(left, before int) (step func(), err error)
}

// trial is an episode that is yet to be run.
type trial struct {
	*loadedScenario
	seed uint64
	// visit counts from 0.
	visit int
}

func (t trial) id() string {
	if t.visit > 0 {
		return fmt.Sprintf("%s/%d/%d", t.Name, t.seed, t.visit+1)
	}
	return fmt.Sprintf("%s/%d", t.Name, t.seed)
}

// Do runs the episodes that have no outcome yet. If it is interrupted, it
// returns the summary of the rest beside its error.
func (r Run) Do(ctx context.Context) (*Summary, error) {
	loaded, skipped, err := r.load()
	if err != nil {
		return nil, err
	}
	outcomes, err := openStore(r.Out, r.settings(), r.Shard)
	if err != nil {
		return nil, err
	}
	err = r.runAll(ctx, loaded, outcomes)
	summary, failure := outcomes.close(skipped)
	if err != nil && ctx.Err() == nil {
		summary = nil
	}
	return summary, errors.Join(err, failure)
}

func (r Run) settings() Settings {
	var changes []string
	for flag, values := range map[string]map[string]string{"--set": r.World.Start, "--success": r.World.Success} {
		for name, value := range values {
			changes = append(changes, fmt.Sprintf("%s %s=%s", flag, name, value))
		}
	}
	for flag, names := range map[string][]string{"--dead": r.World.Dead, "--fault": r.World.Faults} {
		for _, name := range names {
			changes = append(changes, flag+" "+strings.ToLower(name))
		}
	}
	if r.World.NoFaults {
		changes = append(changes, "--no-faults")
	}
	if r.NoStarts {
		changes = append(changes, "--no-starts")
	}
	if r.Goal != "" {
		changes = append(changes, fmt.Sprintf("--goal %q", r.Goal))
	}
	slices.Sort(changes)
	s := Settings{
		Version: version, Plan: r.Roles.Plan.name(), Point: r.Roles.Point.name(), Read: r.Roles.Read.name(),
		Labels: r.Roles.Labels != nil, NoNetworks: r.Roles.Detector == nil && r.Roles.Labels == nil, Panels: r.panels(),
		Strategy: "default", World: strings.Join(changes, " "), Limits: fmt.Sprintf("%+v", r.Config.Limits),
	}
	s.Errors = cmp.Or(r.Roles.Errors[s.Read], r.Roles.Errors[standin.Source])
	if r.Plain {
		s.Strategy = "plain"
	}
	if r.Roles.AnswerTime != standin.DefaultAnswerTime {
		s.ModelSeconds = r.Roles.AnswerTime.Seconds()
	}
	return s
}

// left lists the trials that have no outcome yet. It interleaves the scenarios, so that an interrupted run has some of each.
func (r Run) left(loaded []*loadedScenario, outcomes *store) (left []trial, before int) {
	for round := range r.Seeds {
		for _, s := range loaded {
			// The name and the seed alone settle the shard, whatever else each machine runs.
			t, offset := trial{loadedScenario: s, seed: r.First + uint64(round)}, uint64(crc32.ChecksumIEEE([]byte(s.Name)))
			switch {
			case !r.Shard.Has(int((t.seed + offset) % uint64(max(r.Shard.Of, 1)))):
			case r.visited(t, outcomes):
				before++
			default:
				left = append(left, t)
			}
		}
	}
	return left, before
}

func (r Run) runAll(ctx context.Context, loaded []*loadedScenario, outcomes *store) (err error) {
	for _, s := range loaded {
		if err := outcomes.admit(s.Name, s.digest); err != nil {
			return err
		}
	}
	left, before := r.left(loaded, outcomes)
	step := func() {}
	if r.Begin != nil {
		if step, err = r.Begin(len(left), before); err != nil {
			return err
		}
	}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(max(r.Jobs, 1))
	for _, t := range left {
		if running.Err() != nil {
			break
		}
		group.Go(func() error {
			defer step()
			return r.visitAll(running, t, outcomes)
		})
	}
	return cmp.Or(group.Wait(), context.Cause(ctx))
}
