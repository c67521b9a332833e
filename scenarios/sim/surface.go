package sim

import (
	"image"
	"slices"

	"gocv.io/x/gocv"

	"tci/internal/pix"
	"tci/perception"
	"tci/scenarios"
)

// surface is a textured rectangle, seen from one side.
type surface struct {
	// device is the name of the one whose face this is.
	device string
	// corner is the top left one. across and along are the top and left edges.
	corner, across, along vector
	canvas                image.Point
	elements              []scenarios.Element
	photos                map[string]*image.RGBA
	// solid surfaces stop a ray and the robot. A cut-out stops only the ray.
	solid bool
	// grain roughens a plain surface, and shade dims it, so that corners show.
	grain bool
	shade float64

	// The texture at halving sizes, and what it shows.
	textures pix.Scope
	levels   []*gocv.Mat
	opaque   bool
	painted  string
}

// normal points to the side that is seen.
func (s *surface) normal() vector { return s.along.cross(s.across).unit() }

// corners returns a box on the canvas, in the room.
func (s *surface) corners(box image.Rectangle) []vector {
	at := func(x, y int) vector {
		return s.corner.plus(s.across.times(float64(x) / float64(s.canvas.X))).plus(s.along.times(float64(y) / float64(s.canvas.Y)))
	}
	return []vector{at(box.Min.X, box.Min.Y), at(box.Max.X, box.Min.Y), at(box.Max.X, box.Max.Y), at(box.Min.X, box.Max.Y)}
}

func (s *surface) faces(point vector) bool { return point.minus(s.corner).dot(s.normal()) > 0 }

// hit is where a ray meets a surface.
type hit struct {
	surface  *surface
	distance float64
	at       vector
	pixel    image.Point // On the canvas.
}

// cast returns the nearest hit of a unit ray. With flat true it ignores
// heights, as the robot's base must.
func cast(surfaces []*surface, from, ray vector, flat bool) (nearest hit, found bool) {
	for _, s := range surfaces {
		normal := s.normal()
		if !s.faces(from) || ray.dot(normal) > -1e-9 || (flat && !s.solid) {
			continue
		}
		distance := s.corner.minus(from).dot(normal) / ray.dot(normal)
		at := from.plus(ray.times(distance))
		x := at.minus(s.corner).dot(s.across) / s.across.dot(s.across)
		y := at.minus(s.corner).dot(s.along) / s.along.dot(s.along)
		if x >= 0 && x <= 1 && (flat || (y >= 0 && y <= 1)) && (!found || distance <= nearest.distance) {
			nearest, found = hit{s, distance, at, image.Pt(int(x*float64(s.canvas.X)), int(y*float64(s.canvas.Y)))}, true
		}
	}
	return nearest, found
}

func plain(corner, across, along vector, colour string, shade float64) *surface {
	const side = 96
	return &surface{
		corner: corner, across: across, along: along, canvas: image.Pt(side, side), solid: true, grain: true, shade: shade,
		elements: []scenarios.Element{{Box: [4]int{0, 0, side, side}, Fill: colour}},
	}
}

// build returns the surfaces in the order of drawing.
func build(scenario *scenarios.Scenario, options Options) ([]*surface, error) {
	room := scenario.Room
	east, north, up := vector{x: room.Size[0]}, vector{y: room.Size[1]}, vector{z: room.Size[2]}
	surfaces := []*surface{
		plain(north, east, north.times(-1), room.Floor, 1),
		plain(up, east, north, "#f0eee9", 0.95),
	}
	// In the order of scenarios.Walls.
	walls := []*surface{
		plain(north.plus(up), east, up.times(-1), room.Wall, 1),
		plain(up, north, up.times(-1), room.Wall, 0.88),
		plain(east.plus(up), east.times(-1), up.times(-1), room.Wall, 0.96),
		plain(east.plus(north).plus(up), north.times(-1), up.times(-1), room.Wall, 0.9),
	}
	surfaces = append(surfaces, walls...)
	for _, device := range lay(scenario.Devices, options) {
		box, err := buildDevice(device, walls[slices.Index(scenarios.Walls, device.Wall)])
		if err != nil {
			return nil, err
		}
		surfaces = append(surfaces, box...)
	}
	return surfaces, nil
}

// lay shifts the devices of a varied world.
func lay(devices []scenarios.Device, options Options) []scenarios.Device {
	if !options.Vary {
		return devices
	}
	laid, dice, shifts := slices.Clone(devices), options.dice(layoutDice), map[string][2]float64{}
	for i, d := range devices {
		shift := shifts[d.With]
		for axis := range shift {
			shift[axis] += dice.within(d.Shift[axis])
			laid[i].At[axis] += shift[axis]
		}
		if d.Name != "" {
			shifts[d.Name] = shift
		}
	}
	return laid
}

func buildDevice(d scenarios.Device, wall *surface) ([]*surface, error) {
	right := wall.across.unit()
	across, along, out := right.times(d.Size[0]), down.times(d.Size[1]), wall.normal().times(d.Size[2])
	back := wall.corner.plus(wall.along).plus(right.times(d.At[0] - d.Size[0]/2)).minus(down.times(d.At[1] + d.Size[1]/2))
	front := back.plus(out)
	face := &surface{
		device: d.Name, corner: front, across: across, along: along, canvas: image.Pt(d.Canvas[0], d.Canvas[1]),
		elements: d.Face, photos: map[string]*image.RGBA{}, solid: d.Sides != "", shade: 1,
	}
	for _, element := range d.Face {
		if element.Photo != "" {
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

func boxOf(element scenarios.Element) image.Rectangle {
	return image.Rect(element.Box[0], element.Box[1], element.Box[2], element.Box[3])
}
