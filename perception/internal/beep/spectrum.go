package beep

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/dsp/window"
)

const (
	rate = 16000
	// 64 ms, every 8 ms. A shorter window cannot part a chime's notes, or lift a quiet one out of noise.
	size, hop = 1024, 128
	bins      = size/2 + 1
	binHz     = float64(rate) / size
	// Below this lie mains hum, motors and voices.
	lowestBin, highestBin = 380 * size / rate, 7500 * size / rate
	// The floor is the median of bands this many bins wide.
	band = 32
	// A full-scale tone is at 0 dB. Rounding to 16 bits makes noise at about this level.
	silence = -122
)

// peak is a bin that stands above its neighbours.
type peak struct {
	hz float64
	// level is in dB, and prominence in dB above the floor round it.
	level, prominence float64
}

// analyser finds the peaks of one window.
type analyser struct {
	fft      *fourier.FFT
	taper    []float64
	windowed []float64
	spectrum []complex128
	levels   [bins]float64
}

func newAnalyser() *analyser {
	taper := window.Hann(slices.Repeat([]float64{4.0 / size}, size))
	return &analyser{fft: fourier.NewFFT(size), taper: taper, windowed: make([]float64, size)}
}

func (a *analyser) peaks(samples []float32, least float64) []peak {
	for i, weight := range a.taper {
		a.windowed[i] = weight * float64(samples[i])
	}
	a.spectrum = a.fft.Coefficients(a.spectrum, a.windowed)
	levels := &a.levels
	for i, c := range a.spectrum {
		levels[i] = max(silence, 10*math.Log10(real(c)*real(c)+imag(c)*imag(c)+1e-30))
	}
	var floors [bins / band]float64
	for i := range floors {
		sorted := [band]float64(levels[i*band:])
		slices.Sort(sorted[:])
		floors[i] = sorted[band/2]
	}
	var peaks []peak
	for i := lowestBin; i < highestBin; i++ {
		left, level, right := levels[i-1], levels[i], levels[i+1]
		// The higher of the two nearest bands, so that the edge of a hiss is no peak.
		floor := max(floors[(i-band/2)/band], floors[min((i+band/2)/band, len(floors)-1)])
		if level > left && level >= right && level-floor >= least {
			offset := (left - right) / (2 * (left - 2*level + right))
			peaks = append(peaks, peak{(float64(i) + offset) * binHz, level, level - floor})
		}
	}
	return peaks
}
