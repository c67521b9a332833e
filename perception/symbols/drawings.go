package symbols

import (
	"image"
	"math"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"tci/core"
)

// The drawings that are no sign: print, and the shapes of keys and lamps.
const letter, plain core.Symbol = "letter", "plain"

type drawing struct {
	shape
	symbol core.Symbol
}

// figure says whether a point is inked. It lies within -1 to 1 each way, with y down.
type figure func(x, y float64) bool

var drawings = sync.OnceValue(func() (all []drawing) {
	add := func(symbol core.Symbol, figures ...figure) {
		for _, f := range figures {
			for _, view := range views(f) {
				all = append(all, drawing{traced(view), symbol})
			}
		}
	}
	for _, up := range arrows() {
		add(core.Up, up)
		add(core.Down, func(x, y float64) bool { return up(x, -y) })
		add(core.Left, func(x, y float64) bool { return up(y, x) })
		add(core.Right, func(x, y float64) bool { return up(y, -x) })
	}
	add(core.DoorOpen, doors(true)...)
	add(core.DoorClose, doors(false)...)
	add(core.Bell, bells()...)
	add(core.Power, powers()...)
	add(plain, func(x, y float64) bool { return math.Hypot(x, y) < 1 }, func(float64, float64) bool { return true },
		func(x, y float64) bool { return math.Hypot(x, 2*y) < 1 }, func(_, y float64) bool { return math.Abs(y) < 0.5 })
	add(letter, letters()...)
	return all
})

// views are a figure as a camera may see it: upright, turned and slanted.
func views(f figure) (seen []figure) {
	const lean = 0.14
	for _, by := range [][2]float64{{0, 0}, {lean, -lean}, {-lean, lean}, {lean, 0}, {-lean, 0}, {0, lean}, {0, -lean}} {
		seen = append(seen, func(x, y float64) bool {
			x, y = x+by[0]*y, y+by[1]*x
			return math.Abs(x) < 1 && math.Abs(y) < 1 && f(x, y)
		})
	}
	return seen
}

func traced(f figure) shape {
	const pixels, unit = 64, 27.0
	var inked [pixels][pixels]bool
	var box image.Rectangle
	for y := range pixels {
		for x := range pixels {
			if inked[y][x] = f((float64(x)+0.5-pixels/2)/unit, (float64(y)+0.5-pixels/2)/unit); inked[y][x] {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return shapeOf(box, func(x, y int) bool { return inked[y][x] })
}

// arrows point up: triangles, darts, chevrons, and arrows with a solid or an open head.
func arrows() []figure {
	all := []figure{
		func(x, y float64) bool { return math.Abs(y) < 0.8 && math.Abs(x) < (y+0.8)/1.6 },
		func(x, y float64) bool { return math.Abs(y) < 0.8 && math.Abs(x) < (y+1)/1.7 },           // Blurred.
		func(x, y float64) bool { return math.Abs(x) < (y+0.9)/1.7 && y < 0.35+0.45*math.Abs(x) }, // Notched.
	}
	for _, stroke := range []float64{0.35, 0.6} {
		all = append(all, func(x, y float64) bool { return math.Abs(y-math.Abs(x)+0.5) < stroke/1.4 })
	}
	for _, head := range []float64{0, 0.3} {
		for _, shaft := range []float64{0.25, 0.45, 0.62} {
			all = append(all, func(x, y float64) bool {
				return (y < head && math.Abs(x) < (y+1.05)/(head+1.05)) || (y >= head && math.Abs(x) < shaft)
			})
		}
	}
	for _, stroke := range []float64{0.13, 0.22} {
		all = append(all, func(x, y float64) bool {
			return (math.Abs(x) < stroke && y > -0.8) || (math.Abs(y-math.Abs(x)+1-1.4*stroke) < 1.4*stroke && math.Abs(x)+y < 0.9)
		})
	}
	return all
}

// doors are two triangles or chevrons, with no bar between them, or a bar as tall, or a taller one.
func doors(open bool) (all []figure) {
	for _, bar := range []struct{ width, gap, heads float64 }{{0, 0.03, 1}, {0, 0.18, 1}, {0.1, 0.22, 1}, {0.1, 0.25, 0.65}, {0.08, 0.16, 0.8}, {0.14, 0.05, 1}, {0.14, 0.1, 0.7}} {
		for _, stroke := range []float64{2, 0.45} {
			all = append(all, func(x, y float64) bool {
				x, y = math.Abs(x), math.Abs(y)/0.6
				fromTip := (x - bar.gap) / (1 - bar.gap)
				if open {
					fromTip = 1 - fromTip
				}
				depth := fromTip + 0.12 - y/bar.heads
				return y < 1 && (x < bar.width || (x > bar.gap && y < bar.heads && depth > 0 && depth < stroke))
			})
		}
	}
	return all
}

// bells have a dome, a flared lip and a clapper.
func bells() (all []figure) {
	for _, waist := range []float64{0.55, 0.7} {
		for _, clapper := range []float64{0.18, 0.3} {
			all = append(all, func(x, y float64) bool {
				flare := max(0, y+0.1) / 0.75
				return math.Hypot(x, y+1-waist) < waist || math.Hypot(x, y-1+clapper) < clapper ||
					(y > waist-1 && y < 0.68 && math.Abs(x) < waist+(0.95-waist)*flare*flare)
			})
		}
	}
	for _, lip := range []float64{0.6, 0.78} { // The pointed kind, which only its clapper tells from an arrow.
		for _, shoulder := range []float64{0.38, 0.5} {
			all = append(all, func(x, y float64) bool {
				x, down := math.Abs(x), (y+1)/(lip+1)
				return math.Hypot(x, y-0.8) < 0.2 || (y < lip && x < shoulder*math.Sqrt(min(1, 2.5*down))+(1-shoulder)*down*down*down)
			})
		}
	}
	return all
}

// powers are a ring that a bar breaks at the top.
func powers() (all []figure) {
	for _, stroke := range []float64{0.1, 0.16} {
		for _, gap := range []float64{0.36, 0.52} {
			all = append(all, func(x, y float64) bool {
				ring := math.Abs(math.Hypot(x, y-0.1)-0.9+stroke) < stroke && (y > 0 || math.Abs(x) > gap)
				return ring || (math.Abs(x) < stroke && y < 0.1)
			})
		}
	}
	return all
}

func letters() (all []figure) {
	const pixels = 64
	for _, file := range [][]byte{goregular.TTF, gobold.TTF} {
		// The fonts are built in, so neither call can fail.
		parsed, _ := opentype.Parse(file)
		face, _ := opentype.NewFace(parsed, &opentype.FaceOptions{Size: pixels, DPI: 72})
		for _, character := range "123456789ABCEFGHJKLMNPRSTUVWXYZ+*" {
			canvas := image.NewAlpha(image.Rect(0, 0, pixels, pixels))
			drawer := font.Drawer{Dst: canvas, Src: image.Opaque, Face: face, Dot: fixed.P(2, pixels-10)}
			drawer.DrawString(string(character))
			all = append(all, func(x, y float64) bool { return canvas.AlphaAt(int((x+1)*pixels/2), int((y+1)*pixels/2)).A > 127 })
		}
	}
	return all
}
