package sim

import (
	"cmp"
	"image"
	"image/color"
	"strings"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

var typeface = sync.OnceValue(func() *opentype.Font {
	parsed, err := opentype.Parse(gobold.TTF)
	if err != nil {
		panic("sim: the built-in font: " + err.Error())
	}
	return parsed
})

func faceOf(size int) font.Face {
	face, err := opentype.NewFace(typeface(), &opentype.FaceOptions{Size: float64(max(size, 1)), DPI: 72})
	if err != nil {
		panic("sim: the built-in font: " + err.Error())
	}
	return face
}

// fitting returns a size, or the largest below it at which the text is no wider than width.
func fitting(text string, size, width int) int {
	return min(size, size*width/max(1, font.MeasureString(faceOf(size), text).Ceil()))
}

// write centres a line in a box, or starts it at the left.
func (b brush) write(text string, box image.Rectangle, size int, left bool, ink colour) {
	face := faceOf(size)
	pen := font.Drawer{Dst: b.canvas, Src: image.NewUniform(color.NRGBA(ink.times(b.level))), Face: face}
	pen.Dot = fixed.Point26_6{X: fixed.I(box.Min.X), Y: (fixed.I(box.Min.Y+box.Max.Y) + face.Metrics().CapHeight) / 2}
	if !left {
		pen.Dot.X += (fixed.I(box.Dx()) - pen.MeasureString(text)) / 2
	}
	pen.DrawString(text)
}

// label prints the element's icon and text in a box, in its own ink or else the one given.
func (p part) label(box image.Rectangle, ink colour) {
	ink = cmp.Or(hex(p.e.Ink), ink)
	if p.e.Icon != "" {
		place, share := box, 0.33
		if p.text != "" {
			place.Max.Y, share = box.Min.Y+box.Dy()*2/3, 0.36
			box.Min.Y += box.Dy() * 11 / 20
		}
		middle := point{float64(place.Min.X+place.Max.X) / 2, float64(place.Min.Y+place.Max.Y) / 2}
		p.icon(p.e.Icon, middle, share*float64(min(place.Dx(), place.Dy())), ink)
	}
	if p.text != "" {
		p.write(p.text, box, cmp.Or(p.e.TextSize, fitting(p.text, box.Dy()/2, box.Dx()*19/20)), p.e.Left, ink)
	}
}

// wrap breaks a text into lines of a width, where its words allow.
func wrap(text string, size, width int) (lines []string) {
	face := faceOf(size)
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && font.MeasureString(face, lines[last]+" "+word).Ceil() <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// paragraph centres the part's text in a box, on as many lines as it needs.
func (p part) paragraph(box image.Rectangle, ink colour) {
	size := cmp.Or(p.e.TextSize, box.Dy()/3)
	lines := wrap(p.text, size, box.Dx())
	for p.e.TextSize == 0 && size > 4 && len(lines)*size*5/4 > box.Dy() {
		size = size * 9 / 10
		lines = wrap(p.text, size, box.Dx())
	}
	pitch := size * 5 / 4
	top := (box.Min.Y + box.Max.Y - len(lines)*pitch) / 2
	for i, line := range lines {
		p.write(line, image.Rect(box.Min.X, top+i*pitch, box.Max.X, top+(i+1)*pitch), fitting(line, size, box.Dx()), p.e.Left, ink)
	}
}
