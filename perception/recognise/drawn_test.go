package recognise

import (
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"slices"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/pix"
)

// board is a drawn panel on a wall: a title, a display, a lamp, and rows of keys.
type board struct {
	plate                color.RGBA
	title, reading       string
	lamp                 color.RGBA
	labels               []string
	columns, width, tall int
}

var (
	titleBox   = core.Box{70, 50, 400, 90}
	displayBox = core.Box{80, 105, 240, 160}
	lampBox    = core.Box{300, 124, 316, 140}
)

func drawn(seed uint64) board {
	random := rand.New(rand.NewPCG(seed, 7))
	word := func(letters int) (text string) {
		for range letters {
			text += string(rune('A' + random.IntN(26)))
		}
		return text
	}
	grey := uint8(130 + random.IntN(80))
	b := board{
		plate: color.RGBA{grey, grey, grey, 255}, title: word(5) + " " + word(6), reading: "12:00", lamp: color.RGBA{70, 25, 20, 255},
		columns: 3 + random.IntN(2), width: 80 + random.IntN(32), tall: 44 + random.IntN(26),
	}
	for range b.columns * 3 {
		b.labels = append(b.labels, word(3))
	}
	return b
}

func (b board) keys() (keys []core.Box) {
	for i := range b.labels {
		x, y := 80+i%b.columns*(b.width+14), 185+i/b.columns*(b.tall+14)
		keys = append(keys, core.Box{x, y, x + b.width, y + b.tall})
	}
	return keys
}

func (b board) picture() *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, 640, 480))
	var s pix.Scope
	defer s.Close()
	fill := func(box core.Box, c color.RGBA) {
		draw.Draw(picture, box.Rect(), image.NewUniform(c), image.Point{}, draw.Src)
	}
	write := func(box core.Box, text string, size float64, grey uint8) {
		at := image.Pt(box[0]+8, box.Centre()[1]+int(10*size))
		gocv.PutTextWithParams(s.View(picture), text, at, gocv.FontHersheySimplex, size, color.RGBA{grey, grey, grey, 255}, 2, gocv.LineAA, false)
	}
	fill(core.BoxOf(picture.Rect), color.RGBA{100, 105, 90, 255})
	fill(core.Box{40, 30, 600, 450}, b.plate)
	write(titleBox, b.title, 1, 20)
	fill(displayBox, color.RGBA{10, 20, 10, 255})
	write(displayBox, b.reading, 1.5, 230)
	fill(lampBox, b.lamp)
	for i, key := range b.keys() {
		fill(key, color.RGBA{50, 50, 60, 255})
		write(key, b.labels[i], 0.8, 220)
	}
	return picture
}

func (b board) entry() Entry {
	return entryOf(b.picture(), append(b.keys(), displayBox), []core.Box{displayBox})
}

func (b board) with(change func(*board)) board {
	b.labels = slices.Clone(b.labels)
	change(&b)
	return b
}
