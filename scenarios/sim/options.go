package sim

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"tci/core"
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
	// Visit, above 0, numbers a later visit to the same room in the same state. Everything else is drawn anew.
	Visit int
	// Faults names faults that are drawn whatever their chance. NoFaults draws no others.
	Faults   []string
	NoFaults bool
	// Dead controls can be pressed, and do nothing. DeadAll stands for every one.
	Dead []string
	// Start and Success replace values of the scenario's state and success.
	Start, Success map[string]string
	// OnContact, if set, is called for each contact. It must not call the world.
	OnContact func(Contact)
}

func (o Options) check(scenario *scenarios.Scenario) error {
	controls := scenario.Controls()
	for _, name := range o.Dead {
		if name != DeadAll && !among(controls, name) {
			return fmt.Errorf("the scenario has no control %q; %s", name, yamlfile.Suggest(name, controls))
		}
	}
	faults := core.Map(scenario.Faults, func(fault scenarios.Fault) string { return fault.Name })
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

func (o Options) isDead(control string) bool {
	return slices.Contains(o.Dead, DeadAll) || among(o.Dead, control)
}

func among(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// Each thing that the seed varies has its own random stream, so that turning one
// off leaves the others as they were.
const (
	aimStream = iota
	startStream
	layoutStream
	faultStream
	cameraStream
	odometryStream
	noiseStream
	lensStream
	soundStream
)

type rng struct{ *rand.Rand }

func (o Options) rng(kind uint64) rng {
	if kind != layoutStream && kind != startStream {
		kind += uint64(o.Visit) << 8
	}
	return rng{rand.New(rand.NewPCG(o.Seed, kind))}
}

func (d rng) between(low, high float64) float64 { return low + (high-low)*d.Float64() }

// within returns up to the size, either way.
func (d rng) within(size float64) float64 { return size * (2*d.Float64() - 1) }

// scatter returns an offset of up to the size along each axis.
func (d rng) scatter(size float64) vector {
	return vector{d.within(size), d.within(size), d.within(size)}
}
