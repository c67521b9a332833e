package beep

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

var epoch = time.Unix(1000, 0)

// kitchen is a fan's rumble and whine, with a tone whose pitch over time is hz, or 0 for none.
func kitchen(seed uint64, seconds, loudness float64, hz func(t float64) float64) []float32 {
	random, samples := rand.New(rand.NewPCG(seed, 0)), make([]float32, int(seconds*rate))
	var rumble, phase float64
	for i := range samples {
		t := float64(i) / rate
		rumble = 0.95*rumble + 0.02*random.NormFloat64()
		v := rumble + 0.03*math.Sin(2*math.Pi*480*t)
		if pitch := hz(t); pitch > 0 {
			phase += 2 * math.Pi * pitch / rate
			v += loudness * math.Sin(phase)
		}
		samples[i] = float32(v)
	}
	return samples
}

func hear(samples []float32, chunk int) (beeps []Beep) {
	var d Detector
	at := epoch
	for part := range slices.Chunk(samples, chunk) {
		beeps = append(beeps, d.Hear(part, at)...)
		at = at.Add(time.Duration(len(part)) * time.Second / rate)
	}
	return append(beeps, d.End()...)
}

func TestAnAppliancesBeepsAreCountedOverALouderFan(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 1))
		pitch, length, gap := 2000+2000*random.Float64(), 0.1+0.4*random.Float64(), 0.1+0.3*random.Float64()
		beeps := hear(kitchen(seed, 4, 0.025, func(t float64) float64 {
			if n := (t - 1) / (length + gap); n >= 0 && n < 3 && math.Mod(t-1, length+gap) < length {
				return pitch
			}
			return 0
		}), 1+random.IntN(3000))
		if len(beeps) != 3 {
			t.Fatalf("%.0f Hz for %.2f s: got %v", pitch, length, beeps)
		}
		for i, beep := range beeps {
			late := beep.Start.Sub(epoch).Seconds() - 1 - float64(i)*(length+gap)
			if math.Abs(late) > 0.03 || math.Abs(beep.Hz-pitch) > 5 || math.Abs(beep.Length.Seconds()-length) > 0.04 {
				t.Errorf("%.0f Hz for %.2f s: got %v", pitch, length, beep)
			}
		}
	}
}

func TestWhatIsNoBeep(t *testing.T) {
	during := func(from, to float64, hz func(t float64) float64) func(float64) float64 {
		return func(t float64) float64 {
			if t < from || t > to {
				return 0
			}
			return hz(t)
		}
	}
	for name, hz := range map[string]func(float64) float64{
		"a whine that never stops": func(float64) float64 { return 3000 },
		"a click":                  during(1, 1.015, func(float64) float64 { return 3000 }),
		"a voice's vibrato":        during(1, 2, func(t float64) float64 { return 800 + 12*math.Sin(35*t) }),
		"a motor spinning up":      during(1, 4, func(t float64) float64 { return 500 * t }),
	} {
		if beeps := hear(kitchen(1, 8, 0.2, hz), 320); len(beeps) > 0 {
			t.Errorf("%s: got %v", name, beeps)
		}
	}
	if beeps := hear(make([]float32, rate), 320); len(beeps) > 0 {
		t.Errorf("silence: got %v", beeps)
	}
}

func TestAnAlarmThatGoesOnIsReportedOnceAndInTime(t *testing.T) {
	var d Detector
	alarm := kitchen(1, 10, 0.2, func(t float64) float64 { return 3100 * math.Floor(min(t, 1)) })
	early := d.Hear(alarm[:5*rate], epoch)
	if late := append(d.Hear(alarm[5*rate:], epoch.Add(5*time.Second)), d.End()...); len(early) != 1 || len(late) != 0 {
		t.Errorf("got %v, and then %v", early, late)
	}
}

func TestTimesFollowAGapInTheSound(t *testing.T) {
	var d Detector
	sound := kitchen(1, 2, 0.2, func(t float64) float64 { return 2500 * float64(int(t*2)%4/2*(1-int(t*2)%2)) })
	d.Hear(sound, epoch)
	beeps := d.Hear(sound, epoch.Add(time.Minute))
	if len(beeps) != 1 || (beeps[0].Start.Sub(epoch)-61*time.Second).Abs() > 30*time.Millisecond {
		t.Errorf("got %v", beeps)
	}
}
