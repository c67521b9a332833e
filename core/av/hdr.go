package av

// #include <libavutil/pixfmt.h>
import "C"

import (
	"math"
	"sync"
)

const tableSize = 1 << 12

type table[T any] = *[tableSize]T

func tabulate[T uint8 | float32](f func(x float64) float64) func() table[T] {
	return sync.OnceValue(func() table[T] {
		var values [tableSize]T
		for i := range values {
			values[i] = T(f(float64(i) / (tableSize - 1)))
		}
		return &values
	})
}

// curves take an HDR signal to light, where 1 is the white of paper (BT.2100, BT.2408).
var curves = map[C.enum_AVColorTransferCharacteristic]func() table[float32]{
	C.AVCOL_TRC_ARIB_STD_B67: tabulate[float32](func(signal float64) float64 {
		scene := signal * signal / 3
		if signal > 0.5 {
			scene = (math.Exp((signal-0.55991073)/0.17883277) + 0.28466892) / 12
		}
		return math.Pow(scene, 1.2) * 1000 / 203
	}),
	C.AVCOL_TRC_SMPTE2084: tabulate[float32](func(signal float64) float64 {
		root := math.Pow(signal, 1/78.84375)
		return math.Pow(max(root-0.8359375, 0)/(18.8515625-18.6875*root), 1/0.1593017578125) * 10000 / 203
	}),
}

// Light above this many times paper white is plain white.
const brightest = 2

// display rolls the highlights off and applies the screen's gamma. Its input is
// a square root, which keeps the steps fine in the shadows.
var display = tabulate[uint8](func(root float64) float64 {
	const knee = 0.7
	light := root * root * brightest
	if light > knee {
		light = knee + (1-knee)*math.Tanh((light-knee)/(1-knee))
	}
	return 255*math.Pow(light, 1/2.4) + 0.5
})

// toneMap turns 16-bit BT.2020 RGB into RGBA. Cut to 8 bits without it, a
// phone's HDR video is grey and pale.
func toneMap(pix []byte, deep []uint16, light table[float32]) {
	levels := display()
	level := func(v float32) uint8 {
		return levels[int(math.Sqrt(float64(min(max(v/brightest, 0), 1)))*(tableSize-1))]
	}
	for i := range len(deep) / 3 {
		r, g, b := light[deep[3*i]>>4], light[deep[3*i+1]>>4], light[deep[3*i+2]>>4]
		pix[4*i] = level(1.6605*r - 0.5876*g - 0.0728*b)
		pix[4*i+1] = level(-0.1246*r + 1.1329*g - 0.0083*b)
		pix[4*i+2] = level(-0.0182*r - 0.1006*g + 1.1187*b)
		pix[4*i+3] = 255
	}
}
