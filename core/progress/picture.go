package progress

import (
	"fmt"
	"image"
	"strings"
)

// Show draws a small picture on a terminal, two pixels a character, so that it
// can be seen over ssh. Elsewhere it prints nothing.
func (p *Printer) Show(picture *image.RGBA) {
	if !p.terminal {
		return
	}
	var text strings.Builder
	for y := picture.Rect.Min.Y; y+1 < picture.Rect.Max.Y; y += 2 {
		for x := picture.Rect.Min.X; x < picture.Rect.Max.X; x++ {
			above, below := picture.RGBAAt(x, y), picture.RGBAAt(x, y+1)
			fmt.Fprintf(&text, "\x1b[38;2;%d;%d;%d;48;2;%d;%d;%dm▀", above.R, above.G, above.B, below.R, below.G, below.B)
		}
		text.WriteString("\x1b[0m\n")
	}
	p.print("%s", text.String())
}
