package digits

import (
	"errors"
	"slices"
)

// findSign reads a minus that is shorter than a cell, or stands closer than one.
func (r *reading) findSign() error {
	first := r.glyphs[0]
	if first.pattern == minus {
		if !r.alone(first, first.level) {
			return errors.New("a minus is part of something else")
		}
		return nil
	}
	lit := func(x float64) bool {
		ink, clear := r.ink.at(x, middle), r.thickness/2+2.5
		return ink > max(0.3, r.ghost+0.2)*first.level && max(r.ink.at(x, middle-clear), r.ink.at(x, middle+clear)) < 0.7*ink
	}
	end := max(r.edge(first.start(), -1, first.level), first.left-1.5*r.pitch())
	for x := first.start() - r.thickness/2 - 1; x > end; x-- {
		right := x
		for x > end && lit(x) {
			x--
		}
		if right-x < max(r.thickness, 0.11*height) {
			continue
		}
		sign := glyph{pattern: minus, left: x - r.thickness/2 + 1, right: right + r.thickness/2, level: first.level}
		cut := r.across(sign.along(segG, 0.5), false)
		if cut.width < 0.6*r.thickness || !r.alone(sign, cut.peak) {
			continue
		}
		if cut.peak < 0.5*first.level || right-x < 1.15*cut.width || right-x > 1.2*r.width() || abs(cut.offset) > 2.2 || !r.boxed(x+2, middle) {
			return errors.New("there may be a minus")
		}
		r.glyphs = slices.Insert(r.glyphs, 0, sign)
		break
	}
	return nil
}

// alone tells a minus from a bar of an icon or a letter, which has an upright at an end or in the middle.
func (r *reading) alone(sign glyph, level float64) bool {
	clear := r.thickness/2 + 2
	for x := sign.left; x < sign.right-r.thickness/2; x++ {
		for _, d := range []float64{-1, 1} {
			if min(r.ink.at(x, middle+d*(clear-1)), r.ink.at(x, middle+d*clear), r.ink.at(x, middle+d*(clear+1.5))) > 0.6*level {
				return false
			}
		}
	}
	return true
}
