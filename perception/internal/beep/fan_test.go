package beep

import (
	"flag"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"tci/core/av"
	"tci/internal/testkit"
)

var (
	fanFiles = flag.String("fans", "*microwave_5ft*", "which recordings of a running microwave to use")
	fanSeed  = flag.Uint64("seed", 0, "varies the beeps under them")
)

func load(path string) (samples []float32) {
	file := testkit.Must(av.OpenFile(path, true))
	defer file.Close()
	for piece, err := file.Next(); err == nil; piece, err = file.Next() {
		samples = append(samples, piece.Samples...)
	}
	return samples
}

// running makes a fan of any length from a short recording, by fading between random stretches of it.
func running(clip []float32, seconds float64, random *rand.Rand) []float32 {
	const stretch = rate / 2
	samples := make([]float32, int(seconds*rate))
	for start := -stretch / 2; start < len(samples); start += stretch / 2 {
		from := random.IntN(len(clip) - stretch)
		for i := max(-start, 0); i < min(stretch, len(samples)-start); i++ {
			samples[start+i] += clip[from+i] * float32(math.Sin(math.Pi*float64(i)/stretch))
		}
	}
	return samples
}

// amplitudeNear is that of a tone which is as loud as the mean of a sound's bins near its pitch.
func amplitudeNear(samples []float32, hz float64) float64 {
	const near = 6
	a, power, count := newAnalyser(), 0.0, 0.0
	for ; len(samples) >= size; samples = samples[size:] {
		a.peaks(samples, faint)
		for _, level := range a.levels[int(hz/binHz)-near:][:2*near] {
			power, count = power+math.Pow(10, level/10), count+1
		}
	}
	return math.Sqrt(power / count)
}

// underFan adds five beeps to a fan, and counts those that are heard and any others.
func underFan(clip []float32, length, dB float64, random *rand.Rand) (heard, others int) {
	const first, echo = 1.0, 0.02
	samples, hz, period := running(clip, 5, random), 1800+2400*random.Float64(), 0.35+0.35*random.Float64()
	amplitude := amplitudeNear(samples, hz) * math.Pow(10, dB/20)
	for i := range samples {
		t := float64(i)/rate - first
		if t >= 0 && t < 5*period {
			samples[i] += float32(amplitude * math.Exp(-max(math.Mod(t, period)-length, 0)/echo) * math.Sin(2*math.Pi*hz*t))
		}
	}
	var numbers []float64
	for _, beep := range hear(samples, 320) {
		at := beep.Start.Sub(epoch).Seconds() - first
		number := math.Round(at / period)
		if math.Abs(at-number*period) > 0.08 || math.Abs(beep.Hz-hz) > 20 || number < 0 || number > 4 || slices.Contains(numbers, number) {
			others++
			continue
		}
		numbers = append(numbers, number)
	}
	return len(numbers), others
}

// A beep's loudness is in dB above the fan at its own pitch.
func TestShortQuietBeepsAreHeardUnderARealFan(t *testing.T) {
	const takes = 4
	paths := testkit.Must(filepath.Glob(filepath.Join(testkit.Need(t, "TCI_TESTDATA"), "sounds", "doorbell-and-hum", *fanFiles)))
	random := rand.New(rand.NewPCG(*fanSeed, 9))
	for _, dB := range []float64{11, 14, 17, 20} {
		for _, length := range []float64{0.06, 0.1, 0.15} {
			var heard, others int
			for _, path := range paths {
				clip := load(path)
				for range takes {
					own, extra := underFan(clip, length, dB, random)
					heard, others = heard+own, others+extra
				}
			}
			all := 5 * takes * len(paths)
			t.Logf("%.0f dB, %.0f ms: %d of %d heard, and %d others", dB, 1000*length, heard, all, others)
			audible := (dB >= 17 && length >= 0.1) || (dB >= 14 && length >= 0.15) || dB >= 20
			if others > 0 || all == 0 || (audible && 100*heard < 85*all) {
				t.Fail()
			}
		}
	}
}

func TestRealNoiseHasNoBeep(t *testing.T) {
	sounds := filepath.Join(testkit.Need(t, "TCI_TESTDATA"), "sounds")
	for _, path := range testkit.Must(filepath.Glob(sounds + "/no-beep/*/*.ogg")) {
		if beeps := hear(load(path), 320); len(beeps) > 0 {
			t.Errorf("%s: %v", path, beeps)
		}
	}
	for _, path := range testkit.Must(filepath.Glob(sounds + "/*/*microwave*.wav")) {
		if beeps := hear(running(load(path), 40, rand.New(rand.NewPCG(*fanSeed, 0))), 320); len(beeps) > 0 {
			t.Errorf("%s: %v", path, beeps)
		}
	}
}
