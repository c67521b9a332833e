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
func (q query) extent() image.Point {
	if q.profile.Pixels {
		return q.size
	}
	return image.Pt(1000, 1000)
}

// boxKey is the name under which the model is asked for a box.
func (q query) boxKey() string { return cmp.Or(q.profile.BoxKey, "box") }

// coordinateLists gathers all that a reply gives under one key: a box or a point, a list of them, or the same key repeated.
type coordinateLists [][]float64

func (p *coordinateLists) UnmarshalJSON(data []byte) error {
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

// boxReply has the key that is asked for, and the keys that models use from habit where the server enforces no schema.
type boxReply struct {
	Found *bool
	// These have x and y in the order that the prompt asked for.
	Box, BBox, Point coordinateLists
	// Qwen's are x first, and Gemini's y first.
	QwenBox   coordinateLists `json:"bbox_2d"`
	QwenPoint coordinateLists `json:"point_2d"`
	GeminiBox coordinateLists `json:"box_2d"`
}

// Qwen and Gemini are trained to answer an empty list for what is not there.
var emptyList = regexp.MustCompile("^\\s*(?:```(?:json)?)?\\s*\\[\\s*\\]\\s*(?:```)?\\s*$")

func parseBox(q query, reply string) (Answer, error) {
	var r boxReply
	if emptyList.MatchString(reply) {
		return Answer{}, nil
	}
	if err := DecodeReply(reply, &r); err != nil || r.Found != nil && !*r.Found {
		return Answer{}, err
	}
	yFirst := q.profile.YFirst
	unknownFamily := q.profile.BoxKey == "" && !q.profile.Pixels
	geminiKeyConflicts := len(r.GeminiBox) > 0 && !yFirst && !unknownFamily
	qwenKeyConflicts := len(r.QwenBox)+len(r.QwenPoint) > 0 && yFirst
	if geminiKeyConflicts || qwenKeyConflicts {
		return Answer{}, fmt.Errorf("its key leaves the order of x and y in doubt; use %q", q.boxKey())
	}
	given, count := slices.Concat(r.Box, r.BBox, r.QwenBox, r.GeminiBox), 4
	if len(given) == 0 {
		given, count = slices.Concat(r.Point, r.QwenPoint), 2
	}
	switch given = slices.CompactFunc(given, slices.Equal); {
	case len(given) > 1:
		return Answer{}, ErrSeveralAnswers
	case len(given) == 0 || len(given[0]) != count:
		return Answer{}, fmt.Errorf("it has no %q of four numbers", q.boxKey())
	}
	box, err := q.inFrame(given[0], yFirst || len(r.GeminiBox) > 0)
	return Answer{Box: box}, err
}

// inFrame converts a model's box to pixels of the frame. A point becomes a small box round it.
func (q query) inFrame(given []float64, yFirst bool) (core.Box, error) {
	extent, shown := q.extent(), cmp.Or(q.Crop.Rect().Intersect(q.Frame.Image.Rect), q.Frame.Image.Rect)
	// Fractions up to 1 are shares of the picture. On any other scale, such a box would be under a pixel wide.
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
