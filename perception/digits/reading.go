package digits

import (
	"errors"
	"slices"
)

// reading is one attempt to read a patch.
type reading struct {
	*strip
	patch   patch
	channel channel
	glyphs  []glyph
	dots    []point
	// ghost is the usual level of an unlit segment, as a share of a lit one's.
	ghost float64
	// sound is true once the glyphs have been judged, and the unsound ones dropped.
	sound bool
}

// errNoRow is the end of an attempt that found nothing like digits.
var errNoRow = errors.New("there is no row of digits")

// fit parses the row, and then again where the segments that it found say that the row is.
func (r *reading) fit(f field, q quad, style style, bar float64) error {
	for pass := 0; ; pass++ {
		var ok bool
		if r.strip, ok = newStrip(f, q, style, bar); !ok {
			return errNoRow
		}
		if r.glyphs = r.parse(); len(r.glyphs) == 0 || !r.standsOut() {
			return errNoRow
		}
		if pass == 2 || bar > 0 {
			return nil
		}
		if q, ok = r.align(r.glyphs); !ok {
			return errNoRow
		}
		if pass > 0 && r.settled(q) {
			return nil
		}
	}
}

// settled reports whether a new quad would change the strip by less than a pixel.
func (r *reading) settled(q quad) bool {
	pixel := q.height() / height
	for _, side := range [][2]point{{q[0], q[3]}, {q[1], q[2]}} {
		best := 2 * pixel
		for x := 0.0; x < float64(r.ink.w); x += 0.5 {
			if d := r.place(x, top).from(side[0]); d < best {
				best = min(best, max(d, r.place(x, bottom).from(side[1])))
			}
		}
		if best > 0.9*pixel {
			return false
		}
	}
	return true
}

// check returns why the glyphs cannot be trusted, if they cannot.
func (r *reading) check() error {
	for _, check := range []func() error{r.checkGlyphs, r.checkBounds, r.checkLit, r.findSign, r.findMarks, r.checkRest, r.checkCover} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

// checkGlyphs drops what is unsound and may be no digit. It is then judged with the rest of the ink.
func (r *reading) checkGlyphs() error {
	var looks []look
	var dropped error
	for _, g := range r.glyphs {
		l, err := r.judge(g)
		switch {
		case err != nil && g.pattern&(g.pattern-1) != 0 && g.pattern != one && g.left > r.left-4 && g.right < r.right+4:
			return err
		case err != nil:
			dropped = err
		default:
			looks = append(looks, l)
		}
	}
	if len(looks) == 0 {
		return dropped
	}
	r.glyphs = nil
	var ghosts []float64
	for _, l := range looks {
		r.glyphs = append(r.glyphs, l.glyph)
		for _, ghost := range l.ghosts {
			ghosts = append(ghosts, ghost/l.level)
		}
	}
	r.ghost = median(ghosts)
	if r.width() > 0.68*height && !slices.ContainsFunc(r.glyphs, func(g glyph) bool { return g.has(segG) }) {
		return errors.New("these may be small letters, half as high as the row")
	}
	err := r.checkJoints(looks)
	r.sound = err == nil
	return err
}

// checkJoints tells segments from print, and a one from any other line.
func (r *reading) checkJoints(looks []look) error {
	var joints []float64
	for _, l := range looks {
		if l.joints >= 0 {
			joints = append(joints, l.joints)
		}
	}
	usual := quantile(joints, 0.6)
	if slices.ContainsFunc(looks, func(l look) bool { return l.pattern == one && l.joints < 0.3*usual }) {
		return errors.New("a one has no waist")
	}
	least := 0.05
	if !slices.ContainsFunc(looks, func(l look) bool { return l.pattern != one && l.pattern != minus }) {
		if least = 0.12; r.thickness > 0.24*height || len(looks) == 1 && r.size()*r.patch.zoom < 0.25*float64(r.patch.box.Dy()) {
			return errors.New("these ones may be any lines")
		}
	}
	if len(joints) > 0 && usual < least {
		return errors.New("the strokes are not made of segments")
	}
	return nil
}

func (r *reading) boxed(x, y float64) bool { return r.place(x, y).in(r.patch.box, -0.5) }

// checkBounds wants every lit segment in the box, and the whole of every cell in view.
func (r *reading) checkBounds() error {
	pixel := r.size() * r.patch.zoom / height
	if r.size() < 9.5 {
		return errors.New("the digits are too small")
	}
	for _, g := range r.glyphs {
		for seg := range segments {
			p := g.along(seg, 0.5)
			if g.has(seg) && !r.boxed(p.x, p.y) {
				return errors.New("the box cuts a digit")
			}
			if g.pattern == one {
				p.x = max(p.x, g.right-r.thickness-2)
			}
			if (g.pattern != minus || seg == segG) && !r.patch.holds(r.place(p.x, p.y), pixel*r.thickness/2) {
				return errors.New("a digit is partly out of view")
			}
		}
	}
	return nil
}

// size is the digits' height in the picture's pixels.
func (r *reading) size() float64 {
	x := (r.left + r.right) / 2
	return r.place(x, top).from(r.place(x, bottom)) / r.patch.zoom
}

// width is that of the cells.
func (r *reading) width() float64 {
	var widths []float64
	for _, g := range r.glyphs {
		widths = append(widths, g.right-g.left)
	}
	return median(widths)
}
