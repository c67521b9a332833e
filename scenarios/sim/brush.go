package sim

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	raster "golang.org/x/image/vector"

	"tci/core/pix"
)

// brush paints within its canvas's rectangle, under a level of light.
type brush struct {
	canvas *image.RGBA
	level  float64
}

func (b brush) fill(p polygon, with shader) {
	box := p.bounds()
	if !box.Overlaps(b.canvas.Rect) {
		return
	}
	path, mask := raster.NewRasterizer(box.Dx(), box.Dy()), image.NewAlpha(box)
	path.DrawOp = draw.Src
	for i, at := range p {
		x, y := float32(at.x-float64(box.Min.X)), float32(at.y-float64(box.Min.Y))
		if i == 0 {
			path.MoveTo(x, y)
		}
		path.LineTo(x, y)
	}
	path.ClosePath()
	path.Draw(mask, box, image.Opaque, image.Point{})
	b.cover(box, mask, with)
}

// cover paints a box through a mask, if there is one.
func (b brush) cover(box image.Rectangle, mask *image.Alpha, with shader) {
	box = box.Intersect(b.canvas.Rect)
	c, uniform := with.(colour)
	lit := c.times(b.level)
	if uniform && mask == nil && c.A == 255 {
		draw.Draw(b.canvas, box, image.NewUniform(color.RGBA(lit)), image.Point{}, draw.Src)
		return
	}
	if uniform && mask != nil {
		pix.Paint(b.canvas, box, mask, color.NRGBA(lit))
		return
	}
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			share := uint32(255)
			if mask != nil {
				if share = uint32(mask.Pix[mask.PixOffset(x, y)]); share == 0 {
					continue
				}
			}
			if !uniform {
				if next := with.at(x, y); next != c {
					c, lit = next, next.times(b.level)
				}
			}
			share = share * uint32(lit.A) / 255
			pixel := b.canvas.Pix[b.canvas.PixOffset(x, y):][:4]
			if share == 255 {
				pixel[0], pixel[1], pixel[2], pixel[3] = lit.R, lit.G, lit.B, 255
				continue
			}
			over := func(old, next uint8) uint8 { return uint8((uint32(next)*share + uint32(old)*(255-share) + 127) / 255) }
			pixel[0], pixel[1], pixel[2], pixel[3] = over(pixel[0], lit.R), over(pixel[1], lit.G), over(pixel[2], lit.B), over(pixel[3], 255)
		}
	}
}

// softRect paints a rounded rectangle whose edge fades over blur pixels either way: a shadow, or a glow.
func (b brush) softRect(from, to point, corner, blur float64, c colour) {
	mask := softRectMask(from, to, corner, blur, b.canvas.Rect)
	b.cover(mask.Rect, mask, c)
}

func softRectMask(from, to point, corner, blur float64, within image.Rectangle) *image.Alpha {
	centre, half := point{(from.x + to.x) / 2, (from.y + to.y) / 2}, point{math.Abs(to.x-from.x) / 2, math.Abs(to.y-from.y) / 2}
	corner, blur = min(corner, half.x, half.y), max(blur, 0.5)
	box := polygon{from, to}.bounds().Inset(-int(blur) - 1).Intersect(within)
	mask := image.NewAlpha(box)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		dy := math.Abs(float64(y)+0.5-centre.y) - half.y + corner
		for x := box.Min.X; x < box.Max.X; x++ {
			dx := math.Abs(float64(x)+0.5-centre.x) - half.x + corner
			away := dx
			if dx > 0 && dy > 0 {
				away = math.Sqrt(dx*dx + dy*dy)
			} else if dy > dx {
				away = dy
			}
			if t := (blur + corner - away) / (2 * blur); t >= 1 {
				mask.Pix[mask.PixOffset(x, y)] = 255
			} else if t > 0 {
				mask.Pix[mask.PixOffset(x, y)] = uint8(255 * t * t * (3 - 2*t))
			}
		}
	}
	return mask
}

// softDisc is a disc that fades from its centre.
func (b brush) softDisc(centre point, r float64, c colour) {
	b.softRect(point{centre.x - r/2, centre.y - r/2}, point{centre.x + r/2, centre.y + r/2}, r, r/2, c)
}
