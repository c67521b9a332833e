package sim

import (
	"image"
	"image/draw"
	"math"
	"sync"
	"time"

	"gocv.io/x/gocv"

	"tci/core/pix"
)

const (
	// Automatic exposure makes up for half of a change in log brightness, with settling as its time constant.
	wantedMean, exposureShare = 150, 0.5
	leastGain, mostGain       = 0.7, 1.8
	settling                  = 900 * time.Millisecond
	// The gain goes in steps of this share, so it comes to rest.
	gainStep = 0.015
	// blurReach is how far any blur spreads a pixel, and smear how far a moving camera does.
	blurReach, smear = 3, 8
)

// sensorModel makes a clean picture look like a cheap camera's.
type sensorModel struct {
	// tint is the strength of the room's red, green and blue light.
	tint [3]float64
	// blur is a standard deviation, in pixels.
	blur float64
	// glare is a lamp's reflection: its opacity, and its bearing from straight at a wall.
	glare, glarePan, glareTilt float64
	// grain picks one of the noises.
	grain int
	noise rng

	// The log gain was exposure at the time exposed, and is converging on wanted.
	exposure, wanted float64
	exposed          time.Time
	// optical is the picture after blur and glare, and steps is the log gain that it gets, in units of gainStep.
	optical *image.RGBA
	steps   int
}

func newSensorModel(options Options) *sensorModel {
	d := options.rng(lensStream)
	level, warmth := d.between(0.6, 1.15), d.within(0.09)
	return &sensorModel{
		tint: [3]float64{level * (1 + warmth), level * (1 + d.within(0.02)), level * (1 - warmth)},
		blur: d.between(0.3, 1.3), glare: max(0, d.between(-0.25, 0.5)), glarePan: d.within(28), glareTilt: d.within(16),
		grain: d.IntN(len(noises)), noise: options.rng(noiseStream),
		optical: image.NewRGBA(screen),
	}
}

// exposureAt is the gain's logarithm, if the scene stays as it is.
func (f *sensorModel) exposureAt(t time.Time) float64 {
	return f.wanted + (f.exposure-f.wanted)*math.Exp(-t.Sub(f.exposed).Seconds()/settling.Seconds())
}

func (f *sensorModel) stepsAt(t time.Time) int {
	// Rounding towards the goal spares a last step that would come seconds late.
	return int(math.Round(f.wanted/gainStep)) + int((f.exposureAt(t)-f.wanted)/gainStep)
}

// take passes a changed region of the picture through the lens, and updates the exposure.
func (f *sensorModel) take(picture *image.RGBA, region image.Rectangle, m snapshot) {
	first := f.exposed.IsZero()
	if !region.Empty() {
		region = region.Inset(-blurReach).Intersect(screen)
		f.focus(picture, region, m)
		// Exposure began to follow when the view or the light changed, even if no frame was taken then.
		for _, t := range []time.Time{m.rested, m.lighted} {
			if t.After(f.exposed) {
				f.exposure, f.exposed = f.exposureAt(t), t
			}
		}
		f.wanted = math.Log(min(max(math.Pow(wantedMean/f.mean(), exposureShare), leastGain), mostGain))
	}
	if first {
		f.exposure = f.wanted
	}
	f.exposure, f.exposed = f.exposureAt(m.at), m.at
	f.steps = f.stepsAt(m.at)
}

func (f *sensorModel) focus(picture *image.RGBA, region image.Rectangle, m snapshot) {
	var scope pix.Scope
	defer scope.Close()
	// OpenCV is fast only on a contiguous matrix, so a region is copied out first.
	around := region.Inset(-blurReach).Intersect(screen)
	blurred := f.optical
	if region != screen {
		blurred = image.NewRGBA(image.Rectangle{Max: around.Size()})
	}
	side := 3 + 2*int(f.blur/0.8)
	gocv.GaussianBlur(*scope.View(pix.Crop(picture, around)), scope.View(blurred), image.Pt(side, side), f.blur, f.blur, gocv.BorderReplicate)
	if m.underWay() {
		gocv.Blur(*scope.View(blurred), scope.View(blurred), image.Pt(2*smear+1, 3))
	}
	if blurred != f.optical {
		draw.Draw(f.optical, region, blurred, region.Min.Sub(around.Min), draw.Src)
	}

	// The reflection of a far lamp in a flat face keeps its bearing as the camera moves.
	wall := 90 * math.Round((m.pose.heading+m.pose.pan)/90)
	_, _, bearing := pose{heading: wall + f.glarePan, tilt: f.glareTilt}.axes()
	if h := homogeneous(m.pose.toCamera(bearing)); f.glare > 0 && h.z > 0.1 {
		mask := *glareMask()
		mask.Rect = mask.Rect.Add(image.Pt(int(math.Round(h.x/h.z)), int(math.Round(h.y/h.z))))
		brush{f.optical, 1}.cover(mask.Rect.Intersect(region), &mask, white.withAlpha(f.glare*m.light*m.light))
	}
}

// glareMask is a soft disc round 0,0.
var glareMask = sync.OnceValue(func() *image.Alpha {
	const radius = 260
	within := image.Rect(-Width, -Width, Width, Width)
	return softRectMask(point{-radius / 2, -radius / 2}, point{radius / 2, radius / 2}, radius, radius/2, within)
})

// mean is the brightness that the sensor meets, from a grid of pixels.
func (f *sensorModel) mean() float64 {
	const pitch = 20
	sum := 1.0
	for y := pitch / 2; y < Height; y += pitch {
		for x := pitch / 2; x < Width; x += pitch {
			c := f.optical.RGBAAt(x, y)
			sum += 0.3*f.tint[0]*float64(c.R) + 0.6*f.tint[1]*float64(c.G) + 0.1*f.tint[2]*float64(c.B)
		}
	}
	return sum / (Width / pitch * Height / pitch)
}

// frame applies the tint, the gain and fresh noise, which is a random window of one precomputed buffer.
func (f *sensorModel) frame() *image.RGBA {
	gains, noise := f.tint, noises[f.grain]
	for channel := range gains {
		gains[channel] *= math.Exp(float64(f.steps) * gainStep)
	}
	return pix.Amplify(f.optical, gains, noise.size, noise.pixels()[4*f.noise.IntN(spareNoise):])
}

// spareNoise is how many more pixels a noise has than a frame.
const spareNoise = 1 << 17

// noise goes from 0 to twice its size, in levels.
type noise struct {
	size   int
	pixels func() []byte
}

var noises = []noise{newNoise(2), newNoise(4), newNoise(7)}

func newNoise(size int) noise {
	return noise{size, sync.OnceValue(func() []byte {
		pixels, d := make([]byte, 4*(Width*Height+spareNoise)), Options{}.rng(noiseStream)
		for i := 0; i < len(pixels); i += 4 {
			// Half of the noise is the same in each channel.
			shared := d.IntN(size + 1)
			for channel := range 3 {
				pixels[i+channel] = uint8(shared + d.IntN(size+1))
			}
		}
		return pixels
	})}
}
