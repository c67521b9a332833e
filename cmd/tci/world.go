package main

import (
	"os"

	"github.com/spf13/pflag"

	"tci/core"
	"tci/internal/episode"
	"tci/scenarios"
	"tci/scenarios/sim"
	"tci/scenarios/trials"
)

// worldFlags vary a scenario.
type worldFlags struct {
	sim.Options
	data string
}

func (f *worldFlags) add(flags *pflag.FlagSet) {
	flags.Uint64Var(&f.Seed, "seed", 1, "varies the start pose and the finger's aim")
	flags.BoolVar(&f.Vary, "vary", false, "let the seed vary the layout, start state, faults, light, camera and odometry too")
	flags.StringArrayVar(&f.Faults, "fault", nil, "the `NAME` of one of the scenario's faults, to draw whatever its chance")
	flags.BoolVar(&f.NoFaults, "no-faults", false, "draw no fault by chance")
	flags.StringArrayVar(&f.Dead, "dead", nil, "a `CONTROL` that can be pressed, and does nothing; or all")
	flags.StringToStringVar(&f.Start, "set", nil, "`NAME=VALUE` in the state at the start")
	flags.StringToStringVar(&f.Success, "success", nil, "`NAME=VALUE` in the state that counts as achieved")
	flags.StringVar(&f.data, "data", "", "the `DIR` with a photographed device's pictures (default: $TCI_TESTDATA)")
}

func (f *worldFlags) open(name string, clock core.Clock) (*scenarios.Scenario, *sim.World, error) {
	if f.data == "" {
		f.data = os.Getenv("TCI_TESTDATA")
	}
	scenario, err := scenarios.Load(name, f.data)
	if err != nil {
		return nil, nil, err
	}
	world, err := sim.New(scenario, clock, f.Options)
	return scenario, world, err
}

// rolesOf says who answers in a simulated episode.
func rolesOf(parts *episode.Answerers) trials.Roles {
	roles := parts.Assigned
	return trials.Roles{
		Read: trials.Role(roles.Read), Point: trials.Role(roles.Point), Plan: trials.Role(roles.Plan),
		Labels: parts.Labels, Errors: parts.Errors,
	}
}
