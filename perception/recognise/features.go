package recognise

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"math"

	"tci/perception/internal/plane"
)

// Features are the magic, the picture's width and height, the spots, and a
// checksum. The magic's number must rise with any change to how spots are described.
const (
	magic      = "tci spots 1\n"
	headerSize = len(magic) + 8
	spotSize   = 32 + 12
	// fewestSpots is the least that a picture can be recognised by.
	fewestSpots = 8
	longestSide = 1 << 15
)

var (
	order       = binary.LittleEndian
	errDamaged  = errors.New("the features are damaged")
	errTooPlain = errors.New("the picture has too little detail to be recognised; take it nearer, or in better light")
)

// Describe returns a picture's features, in a versioned form that can be kept in a cache.
// A picture with too little in it to be recognised is an error.
func Describe(picture *image.RGBA) ([]byte, error) {
	if picture == nil || min(picture.Rect.Dx(), picture.Rect.Dy()) < leastSide {
		return nil, errTooPlain
	}
	if picture = packed(picture); max(picture.Rect.Dx(), picture.Rect.Dy()) > longestSide {
		return nil, errors.New("the picture is too large")
	}
	const square, slanted = 1800, 600 // Spots.
	levels := newPyramid(level{brightness(picture, picture.Rect), plane.Identity()}).searched()
	var spots []spot
	keep := func(s spot, _ *projection) {
		if s.at().In(picture.Rect.Inset(1)) {
			spots = append(spots, s)
		}
	}
	for _, l := range levels {
		l.spots(quota(l, levels[0], square), keep)
	}
	if len(spots) < fewestSpots {
		return nil, errTooPlain
	}
	for _, slant := range slants() {
		for _, l := range levels[min(1, len(levels)-1):] {
			l.seenAt(slant).spots(quota(l, levels[0], slanted), keep)
		}
	}
	return encode(picture.Rect.Max, spots), nil
}

// slants are views that change a spot's looks too much: from the side, from
// above, and rolled each way. Their sizes lie between those of the levels.
func slants() []plane.Homography {
	sin, cos := math.Sincos(22 * math.Pi / 180)
	sin, cos = 0.84*sin, 0.84*cos
	return []plane.Homography{plane.Zoom(0.7, 1), plane.Zoom(1, 0.7), {cos, -sin, 0, sin, cos, 0, 0, 0, 1}, {cos, sin, 0, -sin, cos, 0, 0, 0, 1}}
}

func (l level) seenAt(slant plane.Homography) level {
	// Rolling a long strip would take a vast raster.
	if max(l.w, l.h) > 16*min(l.w, l.h) && slant[1] != 0 {
		return level{raster{[]byte{0}, 1, 1}, l.from}
	}
	bounds := slant.Bounds(l.bounds())
	slant = slant.Then(plane.Into(bounds))
	return level{l.warped(slant.Inverse(), bounds.Size()), l.from.Then(slant)}
}

func encode(size image.Point, spots []spot) []byte {
	data := order.AppendUint32(order.AppendUint32([]byte(magic), uint32(size.X)), uint32(size.Y))
	for _, s := range spots {
		for _, word := range s.bits {
			data = order.AppendUint64(data, word)
		}
		for _, v := range []float32{s.x, s.y, s.size} {
			data = order.AppendUint32(data, math.Float32bits(v))
		}
	}
	return order.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func decode(data []byte) (bounds image.Rectangle, spots []spot, err error) {
	end := len(data) - 4
	if end < headerSize || string(data[:len(magic)]) != magic {
		return bounds, nil, errors.New("the features are of another version")
	}
	if (end-headerSize)%spotSize != 0 || crc32.ChecksumIEEE(data[:end]) != order.Uint32(data[end:]) {
		return bounds, nil, errDamaged
	}
	w, h := order.Uint32(data[len(magic):]), order.Uint32(data[len(magic)+4:])
	if min(w, h) < leastSide || max(w, h) > longestSide {
		return bounds, nil, errDamaged
	}
	bounds, spots = image.Rect(0, 0, int(w), int(h)), make([]spot, (end-headerSize)/spotSize)
	for i := range spots {
		s, own := &spots[i], data[headerSize+i*spotSize:]
		for word := range s.bits {
			s.bits[word] = order.Uint64(own[8*word:])
		}
		number := func(at int) float32 { return math.Float32frombits(order.Uint32(own[at:])) }
		s.x, s.y, s.size = number(32), number(36), number(40)
		if sized := s.size > 0.1 && s.size < longestSide; !sized || !s.at().In(bounds) {
			return bounds, nil, errDamaged
		}
	}
	return bounds, spots, nil
}
