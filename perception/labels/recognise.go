package labels

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"os"
	"strings"

	"github.com/goccy/go-yaml"

	"tci/core"
	"tci/core/pix"
)

const (
	// The recogniser sees lines this high, and scores columns this wide.
	lineHeight, columnWidth = 48, 8
	// The recogniser was trained on padded lines, and misreads very narrow ones.
	minLineWidth, maxLineWidth = 96, 2400
)

// character is one that the recogniser read. x is its place along the line, in line heights.
type character struct {
	text           string
	probability, x float64
}

// The recogniser takes a lone plus or minus for the Chinese ten or one.
var strokes = map[string]string{"十": "+", "一": "-", "—": "-"}

// spell joins characters into a label, whose confidence is their mean probability.
func spell(characters []character, box image.Rectangle) core.Label {
	var joined strings.Builder
	var sum float64
	for _, c := range characters {
		joined.WriteString(c.text)
		sum += c.probability
	}
	text := strings.TrimSpace(joined.String())
	return core.Label{Text: cmp.Or(strokes[text], text), Confidence: sum / float64(max(len(characters), 1)), Box: core.BoxOf(box)}
}

// recognise reads a crop of one line.
func (r *Reader) recognise(crop *image.RGBA) ([]character, error) {
	width := min(max(crop.Rect.Dx()*lineHeight/max(crop.Rect.Dy(), 1), 8), maxLineWidth)
	scores, classes, err := r.recogniser.run(pix.Resize(crop, image.Pt(width, lineHeight)), max(width, minLineWidth))
	if err != nil {
		return nil, err
	}
	if classes != len(r.alphabet) {
		return nil, fmt.Errorf("label reader: rec.onnx has %d classes, but its character list makes %d", classes, len(r.alphabet))
	}
	return decodeCTC(scores, r.alphabet), nil
}

// decodeCTC takes the best class of each column, then drops repeats and blanks.
func decodeCTC(scores []float32, alphabet []string) (characters []character) {
	previous := 0
	for column := range len(scores) / len(alphabet) {
		probabilities := scores[column*len(alphabet):][:len(alphabet)]
		best := 0
		for class, probability := range probabilities {
			if probability > probabilities[best] {
				best = class
			}
		}
		if best != 0 && best != previous {
			x := (float64(column) + 0.5) * columnWidth / lineHeight
			characters = append(characters, character{alphabet[best], float64(probabilities[best]), x})
		}
		previous = best
	}
	return characters
}

// loadAlphabet returns the recogniser's classes: the blank, its characters and
// the space. Some exports hold the characters, one a line; PaddlePaddle's own
// keep them in a YAML file beside the network.
func loadAlphabet(embedded, yamlPath string) ([]string, error) {
	characters := strings.Split(strings.TrimSuffix(embedded, "\n"), "\n")
	if embedded == "" {
		data, err := os.ReadFile(yamlPath)
		if err != nil {
			return nil, errors.New("rec.onnx holds no character list; put its inference.yml beside it as rec.yml")
		}
		var file struct {
			PostProcess struct {
				Characters []string `yaml:"character_dict"`
			} `yaml:"PostProcess"`
		}
		if err := yaml.Unmarshal(data, &file); err != nil || len(file.PostProcess.Characters) == 0 {
			return nil, errors.New("rec.yml has no PostProcess.character_dict")
		}
		characters = file.PostProcess.Characters
	}
	return append(append([]string{""}, characters...), " "), nil
}
