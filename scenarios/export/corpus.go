package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// openTenths is the share of scenes whose answers are published.
const openTenths = 3

// corpus is the episodes that questions are made from.
type corpus struct {
	seed     uint64
	episodes []*episode
	devices  []*device
}

// device is the episodes that count as similar cases: those of one scenario or, in
// the field, those that share a goal, a stored panel or the telling names of two controls.
type device struct {
	episodes []*episode
	// seen has the values that each thing had in some frame, and possible some more that it could have.
	seen, possible map[string][]string
	// controls are a sighting of each that a field run operated.
	controls []sighting
}

func newCorpus(episodes []*episode, seed uint64) *corpus {
	c := &corpus{seed: seed, devices: devicesOf(episodes)}
	c.split()
	for i, d := range c.devices {
		name := fmt.Sprint("device ", i+1)
		if named := where(d.episodes, func(e *episode) bool { return e.deviceType != "" }); len(named) > 0 {
			name = named[0].deviceType
		}
		for _, e := range d.episodes {
			e.device, e.deviceType = d, name
		}
		d.episodes = where(d.episodes, func(e *episode) bool { return !e.disputed && !e.cropped })
		d.learnValues()
		d.weighFieldRuns()
		c.episodes = append(c.episodes, d.episodes...)
	}
	c.episodes = shuffled(diceFor(seed, "order"), c.episodes)
	return c
}

func devicesOf(episodes []*episode) (devices []*device) {
	byKey := map[string]*device{}
	for _, e := range episodes {
		joined := &device{}
		keys := e.kinship()
		for _, key := range keys {
			if i := slices.Index(devices, byKey[key]); i >= 0 {
				joined.episodes, devices = append(joined.episodes, devices[i].episodes...), slices.Delete(devices, i, i+1)
			}
		}
		for key, d := range byKey {
			if !slices.Contains(devices, d) {
				byKey[key] = joined
			}
		}
		for _, key := range keys {
			byKey[key] = joined
		}
		joined.episodes, devices = append(joined.episodes, e), append(devices, joined)
	}
	return devices
}

// kinship lists keys of which any one, shared, puts two episodes on one device.
func (e *episode) kinship() []string {
	if e.truth != nil {
		return []string{fmt.Sprintf("scenario %q %q", e.truth.Scenario, e.goal)}
	}
	keys := []string{"goal " + cmp.Or(bare(e.goal), e.id)}
	if e.deviceType != "" {
		keys = append(keys, "panel "+e.deviceType)
	}
	var controls []string
	for _, s := range e.operations() {
		if !slices.Contains(controls, s.control) && telling(s.control) {
			controls = append(controls, s.control)
		}
	}
	slices.Sort(controls)
	for i, one := range controls {
		for _, other := range controls[i+1:] {
			keys = append(keys, fmt.Sprintf("controls %q %q", one, other))
		}
	}
	return keys
}

// split opens three scenes in ten, going through the devices in turn so that each gets its share.
func (c *corpus) split() {
	held, d := map[string]bool{}, diceFor(c.seed, "split")
	for _, device := range shuffled(d, c.devices) {
		for _, e := range shuffled(d, device.episodes) {
			if _, placed := held[e.scene]; !placed {
				opened := func(scenes int) int { return (scenes*openTenths + 9) / 10 }
				held[e.scene] = opened(len(held)+1) == opened(len(held))
			}
			e.held = held[e.scene]
		}
	}
}

func (d *device) learnValues() {
	d.seen, d.possible = map[string][]string{}, map[string][]string{}
	add := func(to map[string][]string, name string, values ...string) {
		for _, value := range values {
			if name = strings.ToLower(name); value != "" && !slices.Contains(to[name], value) {
				to[name] = append(to[name], value)
			}
		}
	}
	for _, e := range d.episodes {
		for _, s := range slices.Concat(e.shots, e.staged) {
			for _, t := range where(s.things, func(t thing) bool { return t.Clear || s.whole }) {
				add(d.seen, t.Name, t.Value)
				add(d.possible, t.Name, t.answers...)
				if e.truth != nil {
					// A screen's wording is not made up, but for its numbers.
					for _, value := range where(e.truth.Values[t.Name], func(v string) bool { return !t.Text || wording(v) == wording(t.Value) }) {
						add(d.possible, t.Name, line(value))
					}
				}
			}
		}
	}
}

// otherValues returns what a thing is surely not, and could be. It invents none while enough were really seen.
func (d *device) otherValues(t thing, allowed func(value string) bool) []string {
	wrong := func(value string) bool { return t.excludes(value) && !allowed(value) }
	name := strings.ToLower(t.Name)
	values := where(d.seen[name], wrong)
	if len(values) < 3 {
		values = append(values, where(d.possible[name], func(value string) bool { return wrong(value) && !slices.Contains(values, value) })...)
	}
	return values
}

// peers draws the episodes that a question's options may come from, its own among them.
// They are all on its side of the split, so that no open picture gives a held answer away.
func (e *episode) peers(d dice) []*episode {
	const most = 24
	return append(some(d, where(e.device.episodes, func(other *episode) bool { return other != e && other.held == e.held }), most), e)
}
