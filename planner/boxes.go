package planner

import (
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"math"
	"regexp"
	"slices"

	"tci/core"
)

// extent is the picture's size in the model's coordinates.
func (s sheet) extent() image.Point {
	if s.profile.Pixels {
		return s.size
	}
	return image.Pt(1000, 1000)
}

// boxKey is the name under which the model is asked for a box.
func (s sheet) boxKey() string { return cmp.Or(s.profile.BoxKey, "box") }

// places gathers all that a reply gives under one key: a box or a point, a list of them, or the key again.
type places [][]float64

func (p *places) UnmarshalJSON(data []byte) error {
	var one []float64
	var several [][]float64
	if json.Unmarshal(data, &one) == nil {
		several = [][]float64{one}
	} else if err := json.Unmarshal(data, &several); err != nil {
		return err
	}
	*p = append(*p, slices.DeleteFunc(several, func(place []float64) bool { return len(place) == 0 })...)
	return nil
}

// boxReply has the key that is asked for, and those that models fall back on where no schema binds them.
type boxReply struct {
	Found *bool
	// These are in the order that was asked for.
	Box, BBox, Point places
	// Qwen's are x first, and Gemini's y first.
	QwenBox   places `json:"bbox_2d"`
	QwenPoint places `json:"point_2d"`
	GeminiBox places `json:"box_2d"`
}

// Qwen and Gemini are trained to answer an empty list for what is not there.
var emptyList = regexp.MustCompile("^\\s*(?:```(?:json)?)?\\s*\\[\\s*\\]\\s*(?:```)?\\s*$")

func parseBox(s sheet, reply string) (Answer, error) {
	var r boxReply
	if emptyList.MatchString(reply) {
		return Answer{}, nil
	}
	if err := decode(reply, &r); err != nil || r.Found != nil && !*r.Found {
		return Answer{}, err
	}
	yFirst := s.profile.YFirst
	unknownFamily := s.profile.BoxKey == "" && !s.profile.Pixels
	if len(r.GeminiBox) > 0 && !yFirst && !unknownFamily || len(r.QwenBox)+len(r.QwenPoint) > 0 && yFirst {
		return Answer{}, fmt.Errorf("its key leaves the order of x and y in doubt; use %q", s.boxKey())
	}
	given, count := slices.Concat(r.Box, r.BBox, r.QwenBox, r.GeminiBox), 4
	if len(given) == 0 {
		given, count = slices.Concat(r.Point, r.QwenPoint), 2
	}
	switch given = slices.CompactFunc(given, slices.Equal); {
	case len(given) > 1:
		return Answer{}, errRivals
	case len(given) == 0 || len(given[0]) != count:
		return Answer{}, fmt.Errorf("it has no %q of four numbers", s.boxKey())
	}
	box, err := s.inFrame(given[0], yFirst || len(r.GeminiBox) > 0)
	return Answer{Box: box}, err
}

// inFrame converts a model's box, or makes a small one round its point.
func (s sheet) inFrame(given []float64, yFirst bool) (core.Box, error) {
	extent, shown := s.extent(), cmp.Or(s.Crop.Rect().Intersect(s.Frame.Image.Rect), s.Frame.Image.Rect)
	// On any other scale, such a box would be under a pixel wide.
	if slices.Max(given) <= 1 && slices.ContainsFunc(given, func(value float64) bool { return value != math.Trunc(value) }) {
		extent = image.Pt(1, 1)
	}
	from, to := [2]int{extent.X, extent.Y}, [2]int{shown.Dx(), shown.Dy()}
	var box core.Box
	for i := range box {
		value := given[i%len(given)]
		if yFirst {
			value = given[(i^1)%len(given)]
		}
		// A box is never clamped: the model may be using another convention.
		if value < 0 || value > float64(from[i%2]) {
			return core.Box{}, fmt.Errorf("the box %v is outside the image, which runs from 0 to %d in x and %d in y", given, extent.X, extent.Y)
		}
		box[i] = int(math.Round(value * float64(to[i%2]) / float64(from[i%2])))
	}
	if len(given) == 2 {
		reach := min(max(to[0], to[1])/50, box[0], box[1], to[0]-box[0], to[1]-box[1])
		box = core.BoxOf(box.Rect().Inset(-reach))
	}
	if box[2]-box[0] < 2 || box[3]-box[1] < 2 {
		return core.Box{}, fmt.Errorf("the box %v has no area, or its corners are out of order", given)
	}
	return core.BoxOf(box.Rect().Add(shown.Min)), nil
}
