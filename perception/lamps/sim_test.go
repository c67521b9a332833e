package lamps_test

import (
	"fmt"
	"slices"
	"testing"

	"tci/core"
	"tci/internal/testkit"
	"tci/perception/internal/plane"
	"tci/scenarios"
	"tci/scenarios/sim"
)

// lampsOf lists the named parts of a device that light up.
func lampsOf(device scenarios.Device) (parts []*scenarios.Element) {
	for i, e := range device.Face {
		if e.Lit != nil && e.Name != "" && e.Shape != "lcd" {
			parts = append(parts, &device.Face[i])
		}
	}
	return parts
}

// staged photographs a device from in front of its first lamp, with every other lamp lit: the even ones or the odd ones.
func staged(name string, device, lit int, seed uint64) panel {
	scenario := testkit.Must(scenarios.Load(name, ""))
	parts := lampsOf(scenario.Devices[device])
	scenario.State["staged"], scenario.Robot = "yes", facing(scenario.Room.Size, scenario.Devices[device], parts[0])
	for i, part := range parts {
		if part.Shape != "shade" && part.Shape != "ellipse" {
			part.Lit = scenarios.Values{"staged": {"no"}}
			if i%2 == lit {
				part.Lit = scenarios.Values{"staged": {"yes"}}
			}
			continue
		}
		// A room's lamp is really switched, since the room's light follows it.
		for name, values := range part.Lit {
			scenario.State[name] = values[0]
			if i%2 != lit {
				scenario.State[name] = scenarios.Opposite(values[0])
			}
		}
	}
	scenario.Starts = nil
	world := testkit.Must(sim.New(scenario, sim.NewClock(), sim.Options{Seed: seed, Vary: true, NoFaults: true}))
	defer world.Close()
	p, scene := panel{name: fmt.Sprintf("%s, seed %d", name, seed), picture: world.Picture()}, world.Oracle().Now()
	things := scene.Objects()
	for i, part := range parts {
		var box core.Box
		if at := slices.IndexFunc(things, func(t sim.Object) bool { return t.ID[0] == device && t.Name == part.Name }); at >= 0 {
			if sight := scene.Project(things[at]); sight.Share > 0.99 {
				box = sight.Box
			}
		}
		p.boxes, p.truth = append(p.boxes, box), append(p.truth, word(i%2 == lit))
	}
	return p
}

func facing(room [3]float64, d scenarios.Device, part *scenarios.Element) scenarios.Robot {
	scale := d.Size[0] / float64(d.Canvas[0])
	along := d.At[0] + scale*float64(part.Box[0]+part.Box[2]-d.Canvas[0])/2
	height := d.At[1] - scale*float64(part.Box[1]+part.Box[3]-d.Canvas[1])/2
	out := d.Size[2] + max(0.55, 4*scale*float64(part.Box[2]-part.Box[0]))
	return map[string]scenarios.Robot{
		"north": {At: [3]float64{along, room[1] - out, height}},
		"south": {At: [3]float64{room[0] - along, out, height}, Heading: 180},
		"west":  {At: [3]float64{out, along, height}, Heading: 90},
		"east":  {At: [3]float64{room[0] - out, room[1] - along, height}, Heading: -90},
	}[d.Wall]
}

// TestSimulator teaches each device in one state and light, and reads it in both states in another.
func TestSimulator(t *testing.T) {
	var itself, same, changed score
	for k, name := range scenarios.Bundled() {
		scenario, err := scenarios.Load(name, "")
		if err != nil || *rounds == 1 && !slices.Contains([]string{"elevator-call", "humidifier", "power-strip"}, name) {
			continue // The coffee machine that needs photos has no lamps.
		}
		for d, device := range scenario.Devices {
			for round := range *rounds * min(1, len(lampsOf(device))) {
				seed := uint64(100*round + 2*k)
				taught := staged(name, d, round%2, seed)
				itself.read(t, taught.picture, taught)
				same.revisit(t, taught, staged(name, d, round%2, seed+1))
				changed.revisit(t, taught, staged(name, d, 1-round%2, seed+1))
			}
		}
	}
	t.Run("itself", func(t *testing.T) { itself.atLeast(t, 80) })
	t.Run("same state", func(t *testing.T) { same.atLeast(t, 80) })
	t.Run("other state", func(t *testing.T) { changed.atLeast(t, 85) })
}

// revisit reads each lamp from a frame that its true boxes have put in place.
func (s *score) revisit(t *testing.T, taught, now panel) {
	for i, box := range taught.boxes {
		to, from := box.Rect(), now.boxes[i].Rect()
		if to.Empty() || from.Empty() {
			continue
		}
		a, b := plane.Centre(from), plane.Centre(to)
		zoom := plane.Zoom(float64(to.Dx())/float64(from.Dx()), float64(to.Dy())/float64(from.Dy()))
		picture := warped(now.picture, plane.Shift(-a.X, -a.Y).Then(zoom).Then(plane.Shift(b.X, b.Y)), taught.picture.Rect.Size())
		s.read(t, taught.picture, panel{now.name, picture, taught.boxes[i : i+1], now.truth[i : i+1]})
	}
}
