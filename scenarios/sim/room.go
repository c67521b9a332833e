package sim

import (
	"image"
	"slices"

	"tci/perception"
	"tci/scenarios"
)

func plain(corner, across, along vector, colour string, shade float64) *surface {
	const side = 96
	return &surface{
		corner: corner, across: across, along: along, canvas: image.Pt(side, side), solid: true, grain: true, shade: shade,
		elements: []scenarios.Element{{Box: [4]int{0, 0, side, side}, Fill: colour}},
	}
}

// patterned gives a wall or a floor its pattern, if it has one.
func (s *surface) patterned(pattern string) *surface {
	if pattern != "" {
		const perMetre, most = 250, 1600
		scale := min(perMetre, most/max(s.across.length(), s.along.length()))
		s.canvas, s.grain = image.Pt(int(scale*s.across.length()), int(scale*s.along.length())), false
		s.elements[0].Box, s.elements[0].Finish = [4]int{0, 0, s.canvas.X, s.canvas.Y}, pattern
	}
	return s
}

// build returns the surfaces in the order of drawing.
func build(scenario *scenarios.Scenario, options Options) ([]*surface, error) {
	room := scenario.Room
	east, north, up := vector{x: room.Size[0]}, vector{y: room.Size[1]}, vector{z: room.Size[2]}
	surfaces := []*surface{
		plain(north, east, north.times(-1), room.Floor, 1).patterned(room.FloorPattern),
		plain(up, east, north, "#f0eee9", 0.95),
	}
	// In the order of scenarios.Walls.
	walls := []*surface{
		plain(north.plus(up), east, up.times(-1), room.Wall, 1),
		plain(up, north, up.times(-1), room.Wall, 0.88),
		plain(east.plus(up), east.times(-1), up.times(-1), room.Wall, 0.96),
		plain(east.plus(north).plus(up), north.times(-1), up.times(-1), room.Wall, 0.9),
	}
	for _, wall := range walls {
		surfaces = append(surfaces, wall.patterned(room.Pattern))
	}
	for i, device := range shiftDevices(scenario.Devices, options) {
		if device.Furnishing != "" {
			device = furnish(device, i)
		}
		box, err := buildDevice(device, walls[slices.Index(scenarios.Walls, device.Wall)])
		if err != nil {
			return nil, err
		}
		surfaces = append(surfaces, box...)
	}
	return surfaces, nil
}

// shiftDevices shifts the devices of a varied world.
func shiftDevices(devices []scenarios.Device, options Options) []scenarios.Device {
	if !options.Vary {
		return devices
	}
	shifted, rng, shifts := slices.Clone(devices), options.rng(layoutStream), map[string][2]float64{}
	for i, d := range devices {
		shift := shifts[d.With]
		for axis := range shift {
			shift[axis] += rng.within(d.Shift[axis])
			shifted[i].At[axis] += shift[axis]
		}
		if d.Name != "" {
			shifts[d.Name] = shift
		}
	}
	return shifted
}

func buildDevice(d scenarios.Device, wall *surface) ([]*surface, error) {
	right := wall.across.unit()
	across, along, out := right.times(d.Size[0]), down.times(d.Size[1]), wall.normal().times(d.Size[2])
	back := wall.corner.plus(wall.along).plus(right.times(d.At[0] - d.Size[0]/2)).minus(down.times(d.At[1] + d.Size[1]/2))
	front := back.plus(out)
	face := &surface{
		device: d.Name, corner: front, across: across, along: along, canvas: image.Pt(d.Canvas[0], d.Canvas[1]),
		elements: d.Face, photos: map[string]*image.RGBA{}, solid: d.Sides != "", shade: 1, drawn: d.Furnishing == "",
	}
	for _, element := range d.Face {
		if element.Photo != "" && face.photos[element.Photo] == nil {
			photo, err := perception.LoadPhoto(element.Photo)
			if err != nil {
				return nil, err
			}
			face.photos[element.Photo] = photo
		}
	}
	if d.Sides == "" {
		return []*surface{face}, nil
	}
	return []*surface{
		plain(back, across, out, d.Sides, 1),
		plain(front.plus(along), across, out.times(-1), d.Sides, 0.7),
		plain(back, out, along, d.Sides, 0.85),
		plain(front.plus(across), out.times(-1), along, d.Sides, 0.85),
		face,
	}, nil
}
