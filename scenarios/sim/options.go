package sim

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"tci/core/yamlfile"
	"tci/scenarios"
)

// DeadAll, among Options.Dead, makes every control dead.
const DeadAll = "all"

// Options vary a scenario.
type Options struct {
	// Seed varies the start pose and the finger's aim.
	Seed uint64
	// Vary lets the seed vary the layout, the start, the faults, the light, the
	// camera's flaws and lag, and the robot's errors too.
	Vary bool
	// Visit, above 0, is a later one to the same room in the same state. All else varies anew.
	Visit int
	// Faults names faults that are drawn whatever their chance. NoFaults draws no others.
	Faults   []string
	NoFaults bool
	// Dead controls can be pressed, and do nothing. DeadAll stands for every one.
	Dead []string
	// Start and Success replace values of the scenario's state and success.
	Start, Success map[string]string
	// OnContact, if set, hears of each contact. It must not call the world.
	OnContact func(Contact)
}

func (o Options) check(scenario *scenarios.Scenario) error {
	controls := scenario.Controls()
	for _, name := range o.Dead {
		if name != DeadAll && !among(controls, name) {
			return fmt.Errorf("the scenario has no control %q; %s", name, yamlfile.Suggest(name, controls))
		}
	}
	var faults []string
	for _, fault := range scenario.Faults {
		faults = append(faults, fault.Name)
	}
	for _, name := range o.Faults {
		if faults == nil {
			return fmt.Errorf("the scenario has no fault %q, nor any other; add it under `faults`", name)
		}
		if !among(faults, name) {
			return fmt.Errorf("the scenario has no fault %q; %s", name, yamlfile.Suggest(name, faults))
		}
	}
	for _, values := range []map[string]string{o.Start, o.Success} {
		for name := range values {
			if _, ok := scenario.State[name]; !ok {
				return fmt.Errorf("the scenario has no variable %q; %s", name, yamlfile.Suggest(name, slices.Sorted(maps.Keys(scenario.State))))
			}
		}
	}
	return nil
}

func among(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// Each thing that the seed varies has its own dice, so that turning one off
// leaves the others as they were.
const (
	aimDice = iota
	startDice
	layoutDice
	faultDice
	cameraDice
	odometryDice
	noiseDice
	lensDice
	soundDice
)

type dice struct{ *rand.Rand }

func (o Options) dice(kind uint64) dice {
	if kind != layoutDice && kind != startDice {
		kind += uint64(o.Visit) << 8
	}
	return dice{rand.New(rand.NewPCG(o.Seed, kind))}
}

func (d dice) between(low, high float64) float64 { return low + (high-low)*d.Float64() }

// within returns up to the size, either way.
func (d dice) within(size float64) float64 { return size * (2*d.Float64() - 1) }

// scatter returns an offset of up to the size along each axis.
func (d dice) scatter(size float64) vector {
	return vector{d.within(size), d.within(size), d.within(size)}
}
