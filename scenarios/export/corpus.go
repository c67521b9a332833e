package export

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"tci/core"
)

// openTenths is how many scenes in ten have their answers published.
const openTenths = 3

// corpus is the episodes that questions are made from.
type corpus struct {
	seed     uint64
	episodes []*episode
	devices  []*device
}

// device groups the episodes that count as similar cases. Simulated ones share a scenario and a goal.
// Field runs share a goal, a stored panel, or two controls with distinctive names.
type device struct {
	episodes []*episode
	// seen has the values that each object had in some frame. possible has further values that it could have.
	seen, possible map[string][]string
	// controls has one sighting of each control that a field run operated.
	controls []sighting
}

func newCorpus(episodes []*episode, seed uint64) *corpus {
	c := &corpus{seed: seed, devices: devicesOf(episodes)}
	c.split()
	for i, d := range c.devices {
		name := fmt.Sprint("device ", i+1)
		if named := core.Filter(d.episodes, func(e *episode) bool { return e.deviceType != "" }); len(named) > 0 {
			name = named[0].deviceType
		}
		for _, e := range d.episodes {
			e.device, e.deviceType = d, name
		}
		d.episodes = core.Filter(d.episodes, func(e *episode) bool { return !e.disputed && !e.cropped })
		d.learnValues()
		d.inferChoices()
		c.episodes = append(c.episodes, d.episodes...)
	}
	c.episodes = shuffled(newRand(seed, "order"), c.episodes)
	return c
}

func devicesOf(episodes []*episode) (devices []*device) {
	byKey := map[string]*device{}
	for _, e := range episodes {
		joined := &device{}
		keys := e.deviceKeys()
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

// deviceKeys returns keys such that two episodes that share any key are on one device.
func (e *episode) deviceKeys() []string {
	if e.truth != nil {
		return []string{fmt.Sprintf("scenario %q %q", e.truth.Scenario, e.goal)}
	}
	keys := []string{"goal " + cmp.Or(normalName(e.goal), e.id)}
	if e.deviceType != "" {
		keys = append(keys, "panel "+e.deviceType)
	}
	var controls []string
	for _, s := range e.operations() {
		if !slices.Contains(controls, s.control) && distinctive(s.control) {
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
	held, rng := map[string]bool{}, newRand(c.seed, "split")
	for _, device := range shuffled(rng, c.devices) {
		for _, e := range shuffled(rng, device.episodes) {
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
			name = strings.ToLower(name)
			if value != "" && !slices.Contains(to[name], value) {
				to[name] = append(to[name], value)
			}
		}
	}
	for _, e := range d.episodes {
		for _, s := range slices.Concat(e.shots, e.staged) {
			for _, t := range core.Filter(s.objects, func(t object) bool { return t.Clear || s.whole }) {
				add(d.seen, t.Name, t.Value)
				add(d.possible, t.Name, t.answers...)
				if e.truth != nil {
					// A screen's words are never made up. Only its numbers may differ from those that were seen.
					sameWording := func(value string) bool { return !t.Text || withoutDigits(value) == withoutDigits(t.Value) }
					for _, value := range core.Filter(e.truth.Values[t.Name], sameWording) {
						add(d.possible, t.Name, oneLine(value))
					}
				}
			}
		}
	}
}

// otherValues returns values that an object could have, but surely does not. It leaves out any that the optional mayBeTrue accepts.
// It uses values that were never seen only if fewer than three were.
func (d *device) otherValues(t object, mayBeTrue func(value string) bool) []string {
	wrong := func(value string) bool { return t.excludes(value) && (mayBeTrue == nil || !mayBeTrue(value)) }
	name := strings.ToLower(t.Name)
	values := core.Filter(d.seen[name], wrong)
	if len(values) < 3 {
		unseen := core.Filter(d.possible[name], func(value string) bool { return wrong(value) && !slices.Contains(values, value) })
		values = append(values, unseen...)
	}
	return values
}

// peers samples the episodes that a question's options may come from, and adds e itself.
// All are on e's side of the split, so that no open picture gives a held answer away.
func (e *episode) peers(rng *rand.Rand) []*episode {
	const most = 24
	others := core.Filter(e.device.episodes, func(other *episode) bool { return other != e && other.held == e.held })
	return append(sample(rng, others, most), e)
}
