package sim

import (
	"cmp"
	"math"
	"slices"
	"time"

	"tci/core"
	"tci/core/av"
	"tci/scenarios"
)

const (
	samplePeriod = time.Second / av.SoundRate
	// A listener gets this much of the quiet before and after a tone, and none of the rest.
	tonePadding = 400 * time.Millisecond
	// Older tones are dropped past this many, in case nobody listens.
	keptTones = 256
)

// tone is one pulse of a beep.
type tone struct {
	start, end time.Time
	hz         float64
}

func (p *history) sound(at time.Time, beeps []scenarios.Beep) {
	for _, beep := range beeps {
		length := cmp.Or(beep.Length, 200*time.Millisecond)
		for i := range max(beep.Count, 1) {
			start := at.Add(2 * length * time.Duration(i))
			// Two rules with one beep sound it once, so that they cannot cancel out.
			if next := (tone{start, start.Add(length), cmp.Or(beep.Hz, 2000)}); !slices.Contains(p.tones, next) {
				p.tones = append(p.tones, next)
			}
		}
	}
	slices.SortStableFunc(p.tones, func(a, b tone) int { return a.start.Compare(b.start) })
	p.tones = p.tones[max(0, len(p.tones)-keptTones):]
}

// level is the tone's part of the sample at a time.
func (t tone) level(at time.Time) float64 {
	const loudness, ramp = 0.2, 0.003 // Of full scale, and seconds.
	since, left := at.Sub(t.start).Seconds(), t.end.Sub(at).Seconds()
	if since < 0 || left < 0 {
		return 0
	}
	return loudness * min(1, since/ramp, left/ramp) * math.Sin(2*math.Pi*t.hz*since)
}

// microphone makes the samples round each tone.
type microphone struct {
	hiss  rng
	heard time.Time // The end of the samples so far.
}

// listen gives hear the samples that are due by a time.
func (m *microphone) listen(tones []tone, until time.Time, hear func(samples []float32, at time.Time)) {
	for _, t := range tones {
		from, to := t.start.Add(-tonePadding), slices.MinFunc([]time.Time{t.end.Add(tonePadding), until}, time.Time.Compare)
		// A short gap would pass for jitter, and shift the times of what follows.
		if from.Sub(m.heard) < tonePadding {
			from = m.heard
		}
		count := int(to.Sub(from) / samplePeriod)
		if t.start.After(until) || count <= 0 {
			continue
		}
		hear(m.samples(tones, from, count), from)
		m.heard = from.Add(time.Duration(count) * samplePeriod)
	}
}

func (m *microphone) samples(tones []tone, from time.Time, count int) []float32 {
	to := from.Add(time.Duration(count) * samplePeriod)
	sounding := core.Filter(tones, func(t tone) bool { return !t.end.Before(from) && !t.start.After(to) })
	samples := make([]float32, count)
	for i := range samples {
		level := m.hiss.within(0.002)
		for _, t := range sounding {
			level += t.level(from.Add(time.Duration(i) * samplePeriod))
		}
		samples[i] = float32(min(max(level, -1), 1))
	}
	return samples
}

// tones returns the recent tones, and the present time.
func (w *World) tones() ([]tone, time.Time) {
	w.lock()
	defer w.mu.Unlock()
	return slices.Clone(w.history.tones), w.reached
}
