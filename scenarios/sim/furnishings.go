package sim

import (
	"image"

	"tci/scenarios"
)

// furnisher builds a furnishing's face. Its coordinates are shares of the canvas.
type furnisher struct {
	size image.Point
	// number tells one furnishing from another of its kind.
	number int
	face   []scenarios.Element
}

// furnish gives a device its ready-made face.
func furnish(d scenarios.Device, number int) scenarios.Device {
	const perMetre, least, most = 400, 64, 900
	side := func(metres float64) int { return int(min(max(metres*perMetre, least), most)) }
	f := &furnisher{size: image.Pt(side(d.Size[0]), side(d.Size[1])), number: number}
	map[string]func(){
		"picture": f.picture, "shelf": f.shelf, "window": f.window, "door": f.door,
		"cupboard": f.cupboard, "plant": f.plant, "clock": f.clock, "noticeboard": f.noticeboard,
	}[d.Furnishing]()
	d.Canvas, d.Face = [2]int{f.size.X, f.size.Y}, f.face
	return d
}

func (f *furnisher) add(u1, v1, u2, v2 float64, e scenarios.Element) {
	w, h := float64(f.size.X), float64(f.size.Y)
	e.Box = [4]int{int(u1 * w), int(v1 * h), max(int(u2*w), int(u1*w)+1), max(int(v2*h), int(v1*h)+1)}
	f.face = append(f.face, e)
}

func (f *furnisher) random() float64 { return hashNoise(len(f.face), f.number+1) }

func (f *furnisher) pick(colours ...string) string {
	return colours[int(f.random()*97)%len(colours)]
}

type element = scenarios.Element

func (f *furnisher) picture() {
	f.add(0, 0, 1, 1, element{Fill: "#5a4330", Finish: "wood"})
	f.add(0.04, 0.05, 0.96, 0.95, element{Fill: "#f1ede2"})
	f.add(0.1, 0.12, 0.9, 0.88, element{Fill: f.pick("#7db2dc", "#d9956b", "#8f9fcf"), Fade: "#f6e9cf"})
	u := 0.2 + 0.5*f.random()
	f.add(u, 0.2, u+0.1, 0.33, element{Shape: "ellipse", Fill: "#fff3c4"})
	for i := range 4 {
		u := 0.1 + 0.15*float64(i)
		f.add(u, 0.38+0.25*f.random(), u+0.35, 0.76, element{Shape: "shade", Fill: f.pick("#66788a", "#53667a", "#7d8b94")})
	}
	f.add(0.1, 0.74, 0.9, 0.88, element{Fill: "#6c9a58", Fade: "#3f6b3c"})
}

func (f *furnisher) shelf() {
	f.add(0, 0, 1, 1, element{Fill: "#a37a4c", Finish: "wood"})
	rows := max(1, f.size.Y/130)
	for row := range rows {
		top, bottom := (float64(row)+0.07)/float64(rows), (float64(row)+0.93)/float64(rows)
		f.add(0.03, top, 0.97, bottom, element{Fill: "#33241a", Fade: "#5b4029"})
		for u, width := 0.04, 0.0; u < 0.86; u += width {
			width = min(0.1, (9+12*f.random())/float64(f.size.X))
			head := top + (bottom-top)*(0.1+0.3*f.random())
			spine := f.pick("#9c3a32", "#2f5580", "#d9c68e", "#3e7050", "#e8e4da", "#c87a34", "#463c5a")
			f.add(u, head, u+width*0.92, bottom, element{Fill: spine})
			f.add(u+width*0.2, head+(bottom-head)*0.2, u+width*0.72, head+(bottom-head)*0.3, element{Fill: "#efe6c8"})
		}
	}
}

func (f *furnisher) window() {
	f.add(0, 0, 1, 1, element{Fill: "#8fbde6", Fade: "#e4eef2"})
	for i := range 7 {
		u := 0.13 * float64(i)
		f.add(u, 0.5+0.25*f.random(), u+0.22, 1, element{Shape: "ellipse", Fill: f.pick("#5d8a55", "#4a7548", "#749a5e")})
	}
	for _, bar := range [][4]float64{
		{0, 0, 1, 0.05},
		{0, 0.93, 1, 1},
		{0, 0.38, 1, 0.41},
		{0, 0, 0.05, 1},
		{0.95, 0, 1, 1},
		{0.48, 0, 0.52, 1},
	} {
		f.add(bar[0], bar[1], bar[2], bar[3], element{Fill: "#f5f4f0"})
	}
}

func (f *furnisher) door() {
	f.add(0, 0, 1, 1, element{Fill: "#eeeae0"})
	f.add(0.06, 0.03, 0.94, 1, element{Fill: "#9a6e42", Border: "#5e4126", Finish: "wood"})
	for _, v := range [][2]float64{{0.1, 0.42}, {0.56, 0.92}} {
		f.add(0.19, v[0], 0.81, v[1], element{Fill: "#8a6038", Border: "#6b4a2b", Finish: "wood"})
	}
	f.add(0.1, 0.482, 0.28, 0.498, element{Shape: "round", Fill: "#e2e4e7", Fade: "#8d9095", Shadow: true})
}

func (f *furnisher) cupboard() {
	paint, doors := f.pick("#b5c7bb", "#e7e3d8", "#9fb0c2"), max(1, f.size.X/190)
	f.add(0, 0, 1, 1, element{Fill: "#55524c"})
	for i := range doors {
		at := func(share float64) float64 { return (float64(i) + share) / float64(doors) }
		f.add(at(0.01), 0.01, at(0.99), 0.99, element{Fill: paint})
		f.add(at(0.14), 0.1, at(0.86), 0.9, element{Fill: paint, Border: "#8b8d88"})
		u := []float64{0.9, 0.06}[i%2]
		f.add(at(u), 0.38, at(u+0.04), 0.62, element{Shape: "round", Fill: "#e2e4e7", Fade: "#7d8085", Shadow: true})
	}
}

func (f *furnisher) plant() {
	f.add(0.485, 0.2, 0.515, 0.72, element{Fill: "#4d4028"})
	for range 46 {
		at := point{0.5, 0.33}.polar(0.3*f.random(), 3600*hashNoise(len(f.face), 7))
		u, v := 0.5+1.3*(at.x-0.5), at.y+0.02
		f.add(u-0.1, v-0.035, u+0.1, v+0.035, element{Shape: "ellipse", Fill: f.pick("#4f8f48", "#3b7540", "#6aa653"), Fade: "#2c5a31"})
	}
	f.add(0.3, 0.72, 0.7, 1, element{Shape: "round", Fill: "#b8693f", Fade: "#874728"})
	f.add(0.27, 0.7, 0.73, 0.76, element{Fill: "#c4764a"})
}

func (f *furnisher) clock() {
	f.add(0, 0, 1, 1, element{Shape: "ellipse", Fill: "#2e3034"})
	f.add(0.05, 0.05, 0.95, 0.95, element{Shape: "ellipse", Fill: "#f7f5ee"})
	for hour := range 12 {
		at := point{0.5, 0.5}.polar(0.38, 30*float64(hour))
		f.add(at.x-0.022, at.y-0.022, at.x+0.022, at.y+0.022, element{Shape: "ellipse", Fill: "#2e3034"})
	}
	f.add(0.487, 0.18, 0.513, 0.53, element{Fill: "#2e3034"})
	f.add(0.47, 0.483, 0.72, 0.517, element{Fill: "#2e3034"})
}

func (f *furnisher) noticeboard() {
	f.add(0, 0, 1, 1, element{Fill: "#8a6540", Finish: "wood"})
	f.add(0.03, 0.04, 0.97, 0.96, element{Fill: "#c39a66"})
	for i := range 6 {
		u, v := 0.07+0.3*float64(i%3)+0.05*f.random(), 0.08+0.44*float64(i/3)+0.08*hashNoise(i, f.number)
		f.add(u, v, u+0.21, v+0.32, element{Shape: "paper", Fill: f.pick("#fbfaf5", "#f6e98c", "#cfe5f3", "#f3cfd4")})
		f.add(u+0.095, v+0.005, u+0.115, v+0.035, element{Shape: "ellipse", Fill: "#c0302a"})
	}
}
