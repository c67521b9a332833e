package digits

import "errors"

// agree returns the text of the attempts that succeeded, unless they differ or are too few.
func agree(attempts []attempt) (string, bool) {
	var chosen *attempt
	votes := 0
	for i, a := range attempts {
		if a.err != nil {
			continue
		}
		if chosen != nil && a.text != chosen.text {
			return "", false
		}
		if votes++; chosen == nil || a.peak > chosen.peak {
			chosen = &attempts[i]
		}
	}
	if chosen == nil || votes == 1 && !chosen.standsAlone() {
		return "", false
	}
	for _, a := range attempts {
		// An attempt that failed may still have seen a digit that the others missed.
		if a.sound && a.peak > 0.5*chosen.peak && a.count() > len(chosen.glyphs) {
			return "", false
		}
		// One line may be a stroke of something larger.
		if chosen.text == "1" && a.err != nil && !errors.Is(a.err, errNoRow) && a.peak > 0.8*chosen.peak && a.count() > 1 {
			return "", false
		}
	}
	return chosen.text, true
}

// standsAlone is true of several large digits on an LCD, which has only one channel to be read in.
func (r *reading) standsAlone() bool { return r.channel == dark && len(r.glyphs) > 1 && r.size() > 22 }

// count is how many glyphs there are, but for those that a ghost or a line could pass for.
func (r *reading) count() (n int) {
	for _, g := range r.glyphs {
		if g.pattern != eight && g.pattern != minus && (g.pattern != one || g.right > r.left && g.right < r.right+2) {
			n++
		}
	}
	return n
}
