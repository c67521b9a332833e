package beep

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// partial is one spectral peak, followed through time. Times are in hops.
type partial struct {
	start, last int
	// before is the level near its pitch before it started, or NaN if unknown.
	before float64
	// usual is the mean level at its pitch until then.
	usual float64
	// knock is the loudest new sound of any pitch as it started, or shortly before.
	knock  float64
	points []point
	latest peak
	// The highest level so far, and the lowest since that.
	crest, trough float64
	judged        bool
}

type point struct {
	peak
	at int
	// behind is how far it was below the loudest new sound of its time, in dB.
	behind float64
}

// tone is a partial that sounds electronic.
type tone struct {
	start, hops int
	hz, level   float64
}

func (p *partial) continuedBy(next peak) bool { return math.Abs(next.hz-p.latest.hz) <= 0.8*binHz }

// struckAgain reports whether a new beep starts during the echo of this one.
func (p *partial) struckAgain(next peak) bool {
	const dB = 10
	return p.crest-p.trough >= dB && next.level-p.trough >= dB
}

func (p *partial) add(now int, next peak, top float64) {
	if len(p.points) == 0 || next.level > p.crest {
		p.crest, p.trough = next.level, next.level
	}
	p.last, p.latest, p.trough = now, next, min(p.trough, next.level)
	if !p.judged {
		p.points = append(p.points, point{next, now, top - next.level})
	}
}

// tone reports whether the partial is an electronic tone. It goes by the partial's body: the points near its highest
// level, without its rise and its echo.
func (p *partial) tone(ended bool) (tone, bool) {
	const bodyDB, shortest, short = 12, 9, 30
	body := slices.DeleteFunc(slices.Clone(p.points), func(x point) bool { return x.level < p.crest-bodyDB })
	if len(body) < shortest {
		return tone{}, false
	}
	middle := func(of func(point) float64) float64 {
		values := make([]float64, len(body))
		for i, x := range body {
			values[i] = of(x)
		}
		slices.Sort(values)
		return stat.Quantile(0.5, stat.Empirical, values, nil)
	}
	t := tone{start: body[0].at, hops: body[len(body)-1].at - body[0].at, hz: middle(func(x point) float64 { return x.hz }), level: p.crest}
	wobble := middle(func(x point) float64 { return math.Abs(x.hz - t.hz) })
	prominence, behind := middle(func(x point) float64 { return x.prominence }), middle(func(x point) float64 { return x.behind })
	// Noise shakes the measured pitch, and so does a microphone that moves.
	steady := 0.5 + 8*math.Pow(10, -prominence/20) + 0.0004*t.hz
	sudden := p.crest-p.before >= 14
	if math.IsNaN(p.before) {
		// The partial was there when the sound began, as a hum would be, so it counts only if it is heard to end or fade.
		sudden = prominence >= 25 && len(body) >= short && (ended || p.crest-p.latest.level >= 6)
	}
	if p.risesFromNoise(t, middle(func(x point) float64 { return x.level }), prominence) && behind <= 12 && wobble <= steady {
		return t, true
	}
	if len(body) >= short {
		return t, sudden && prominence >= 13 && behind <= 12 && wobble <= 1.5*steady
	}
	// A voice's lower harmonics can hold a pitch for a syllable, though not so well.
	if t.hz < 1200 {
		steady, sudden = steady/3, sudden && len(body) >= shortest+3
	}
	// Whatever is knocked rings for a moment, fading, and well below the knock itself.
	held := len(body) >= 2*shortest || middle(func(x point) float64 { return p.crest - x.level }) <= 2
	return t, sudden && held && prominence >= 16 && behind <= 12 && wobble <= steady && t.start-p.start <= 4 && p.crest >= p.knock-10
}

// risesFromNoise is true of an appliance's beep under a fan. Such a beep is too close to the noise for the usual tests
// of onset and level. It must instead stay above the usual level at its pitch for longer than noise does: the fainter,
// the longer.
func (p *partial) risesFromNoise(t tone, level, prominence float64) bool {
	const lowest, faintest, loud, evidence = 1500, 10.5, 24, 68
	height := min(level-p.usual, prominence)
	fromNoise := p.before < p.usual+11 && p.before < level-3
	steadyAndAlone := p.crest-level <= 3.5 && p.crest >= p.knock-6
	return t.hz >= lowest && fromNoise && steadyAndAlone && height >= faintest && height < loud && (height-6)*float64(t.hops) >= evidence
}
