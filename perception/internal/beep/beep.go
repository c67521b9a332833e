// Package beep finds beeps and chimes in 16 kHz sound.
//
// It follows each spectral peak through time, as a partial. An electronic tone starts at once and holds its pitch,
// unlike a voice, an animal or an engine. It also lasts, unlike a knock.
package beep

import (
	"math"
	"slices"
	"time"
)

const (
	hopTime = hop * time.Second / rate
	// A partial starts at a peak that is clear dB above the noise floor, and continues while its peak is faint dB above.
	clear, faint = 10, 7
	// Partials that start within this many hops are one sound.
	together = 9
	// A tone that does not end is reported after this many hops, with that length.
	longest = int(3 * time.Second / hopTime)
	// A jump in the samples' times beyond this is a gap, and not jitter.
	maxSlip = 250 * time.Millisecond
)

// Beep is one tone, or one note of a chime.
type Beep struct {
	Start  time.Time
	Length time.Duration
	// Hz is its strongest partial.
	Hz float64
}

// Detector takes a stream of sound. A beep comes out when it ends.
type Detector struct {
	analyser *analyser
	samples  []float32
	// origin is the time of the first window's start, and now counts the windows.
	origin   time.Time
	now      int
	past     [][bins]float64 // The latest spectra, oldest first.
	loudest  float64         // The loudest new sound of late, fading by 30 dB a second.
	usual    [bins]float64
	partials []*partial
	// tones are the partials that have ended as tones. Each waits for the partials that started with it.
	tones []tone
}

// Hear takes samples, the first of which was captured at the time.
func (d *Detector) Hear(samples []float32, at time.Time) (beeps []Beep) {
	due := d.origin.Add(time.Duration(d.now)*hopTime + time.Duration(len(d.samples))*time.Second/rate)
	if d.analyser == nil || at.Sub(due).Abs() > maxSlip {
		beeps = d.End()
		*d = Detector{analyser: newAnalyser(), origin: at, loudest: silence}
	}
	rest := append(d.samples, samples...)
	for ; len(rest) >= size; rest = rest[hop:] {
		d.follow(d.analyser.peaks(rest, faint))
		beeps = append(beeps, d.finished()...)
	}
	d.samples = append(d.samples[:0], rest...)
	return beeps
}

// End returns the beeps that the end of the sound cut short.
func (d *Detector) End() []Beep {
	// Silence brings the last samples to the middle of a window.
	for rest := append(d.samples, make([]float32, size/2)...); len(rest) >= size; rest = rest[hop:] {
		d.follow(d.analyser.peaks(rest, faint))
	}
	for _, p := range d.partials {
		d.judge(p, false)
	}
	d.partials, d.samples = nil, nil
	return d.finished()
}

func (d *Detector) follow(peaks []peak) {
	top := d.loudestNew()
	d.loudest = max(d.loudest-0.25, top)
	d.partials = slices.DeleteFunc(d.partials, func(p *partial) bool {
		i := slices.IndexFunc(peaks, p.continuedBy)
		switch {
		case i >= 0 && !p.struckAgain(peaks[i]):
			p.add(d.now, peaks[i], top)
			peaks = slices.Delete(peaks, i, i+1)
			if d.now-p.start >= longest {
				d.judge(p, false)
			}
			return false
		case i < 0 && d.now-p.last <= 2:
			return false
		}
		d.judge(p, true)
		return true
	})
	for _, peak := range peaks {
		if peak.prominence >= clear {
			p := &partial{start: d.now, before: d.levelBefore(peak.hz), usual: d.usualNear(peak.hz), knock: d.loudest}
			p.add(d.now, peak, top)
			d.partials = append(d.partials, p)
		}
	}
	// So many spectra are kept that the oldest window ends before the newest one's middle.
	const kept = 7
	d.past = append(slices.Delete(d.past, 0, max(0, len(d.past)+1-kept)), d.analyser.levels)
	d.now++
}

// loudestNew is the highest level that stands out from the last second or so.
// A fan, however loud, does not.
func (d *Detector) loudestNew() float64 {
	top, weight := float64(silence), max(1/float64(d.now+1), 0.008)
	for i := lowestBin; i < highestBin; i++ {
		level := d.analyser.levels[i]
		if d.usual[i] += weight * (level - d.usual[i]); level > d.usual[i]+15 {
			top = max(top, level)
		}
	}
	return top
}

// levelBefore is the loudest level near a pitch, just before now. It is high for a voice that glides onto the pitch,
// and NaN at the start of the sound.
func (d *Detector) levelBefore(hz float64) float64 {
	if d.now < 4 {
		return math.NaN()
	}
	bin, near := int(hz/binHz+0.5), 2+int(0.01*hz/binHz)
	return slices.Max(d.past[0][bin-near : min(bin+near+1, bins)])
}

// usualNear is the level that a pitch has had in the last second or so.
func (d *Detector) usualNear(hz float64) float64 {
	bin := int(hz/binHz + 0.5)
	return slices.Max(d.usual[bin-1 : bin+2])
}

func (d *Detector) judge(p *partial, ended bool) {
	if t, ok := p.tone(ended); ok && !p.judged {
		d.tones = append(d.tones, t)
	}
	p.judged = true
}

// finished returns one beep for each group of tones that started together, once all of the group have ended.
func (d *Detector) finished() (beeps []Beep) {
	for i := 0; i < len(d.tones); {
		first := d.tones[i]
		near := func(start int) bool { return max(start-first.start, first.start-start) <= together }
		if slices.ContainsFunc(d.partials, func(p *partial) bool { return !p.judged && (near(p.start) || near(p.start+together)) }) {
			i++
			continue
		}
		strongest := first
		d.tones = slices.DeleteFunc(d.tones, func(t tone) bool {
			if near(t.start) && t.level > strongest.level {
				strongest = t
			}
			return near(t.start)
		})
		i = 0
		middle := d.origin.Add(time.Duration(strongest.start)*hopTime + size/2*time.Second/rate)
		beeps = append(beeps, Beep{middle, time.Duration(strongest.hops) * hopTime, strongest.hz})
	}
	return beeps
}
