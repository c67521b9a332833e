package recognise

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"slices"

	"tci/core"
	"tci/perception/internal/plane"
)

const (
	// Features are the magic, the picture's width and height, and its keypoints.
	// The magic's number must rise with any change to how keypoints are found or described.
	magic = "tci keypoints 2\n"
	// A picture needs leastSide pixels each way, and fewestKeypoints.
	leastSide, fewestKeypoints = 16, 8
)

var errTooPlain = errors.New("the picture has too little detail to be recognised; take it nearer, or in better light")

// Describe returns the features of a picture round the parts of its panel, in a versioned form that can be kept in a cache.
// A picture with too little in it to be recognised is an error.
func Describe(picture *image.RGBA, parts ...core.Box) ([]byte, error) {
	if picture == nil || min(picture.Rect.Dx(), picture.Rect.Dy()) < leastSide {
		return nil, errTooPlain
	}
	picture = plane.Packed(picture)
	reference := plane.NewReference(plane.PyramidOf(picture), layoutOf(picture.Rect, parts, nil).target())
	defer reference.Close()
	keypoints := reference.Describe()
	if len(keypoints) < fewestKeypoints {
		return nil, errTooPlain
	}
	size := [2]int32{int32(picture.Rect.Dx()), int32(picture.Rect.Dy())}
	data, _ := binary.Append([]byte(magic), binary.LittleEndian, size) // Only a type of no fixed size fails.
	return binary.Append(data, binary.LittleEndian, keypoints)
}

func decode(data []byte) (bounds image.Rectangle, keypoints []plane.Keypoint, err error) {
	data, ours := bytes.CutPrefix(data, []byte(magic))
	if !ours {
		return bounds, nil, errors.New("the features are of another version")
	}
	var size [2]int32
	header, err := binary.Decode(data, binary.LittleEndian, &size)
	bounds, data = image.Rect(0, 0, int(size[0]), int(size[1])), data[header:]
	keypoints = make([]plane.Keypoint, len(data)/binary.Size(plane.Keypoint{}))
	read, _ := binary.Decode(data, binary.LittleEndian, keypoints)
	unsound := func(k plane.Keypoint) bool {
		sound := k.Size > 0.1 && k.Size < 1e4 && k.Roll > -1 && k.Roll < 1 && plane.Point{X: float64(k.X), Y: float64(k.Y)}.In(bounds.Inset(-1))
		return !sound
	}
	if err != nil || read != len(data) || min(size[0], size[1]) < leastSide || slices.ContainsFunc(keypoints, unsound) {
		return bounds, nil, errors.New("the features are damaged")
	}
	return bounds, keypoints, nil
}
