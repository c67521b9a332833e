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
	"tci/internal/pix"
)

const (
	lineHeight = 48
	// The recogniser was trained on padded lines, and misreads very narrow ones.
	minLineWidth, maxLineWidth = 96, 2400
)

// readLine reads a tall box turned each way too, since a label may run up or down a panel.
func (r *Reader) readLine(picture *image.RGBA, line image.Rectangle) (core.Label, error) {
	const fewestTurned = 3 // A 6 on its side is much like other characters.
	crop := pix.Crop(picture, line)
	best, err := r.recognise(crop)
	for _, quarters := range []int{1, 3} {
		if err != nil || line.Dy()*2 < line.Dx()*3 {
			break
		}
		var turned core.Label
		turned, err = r.recognise(pix.Turn(crop, quarters))
		if len([]rune(turned.Text)) >= fewestTurned && (turned.Confidence > best.Confidence || (turned.Confidence > 0.9 && len([]rune(best.Text)) < fewestTurned)) {
			best = turned
		}
	}
	best.Box, best.Text = core.BoxOf(line), cmp.Or(strokes[best.Text], best.Text)
	return best, err
}

// recognise reads a crop of one line.
func (r *Reader) recognise(crop *image.RGBA) (core.Label, error) {
	width := min(max(crop.Rect.Dx()*lineHeight/max(crop.Rect.Dy(), 1), 8), maxLineWidth)
	scores, classes, err := r.recogniser.run(pix.Resize(crop, image.Pt(width, lineHeight)), max(width, minLineWidth))
	if err != nil {
		return core.Label{}, err
	}
	if classes != len(r.alphabet) {
		return core.Label{}, fmt.Errorf("label reader: rec.onnx has %d classes, but its character list makes %d", classes, len(r.alphabet))
	}
	text, confidence := decodeCTC(scores, r.alphabet)
	return core.Label{Text: text, Confidence: confidence}, nil
}

// decodeCTC takes the best class of each column, then drops repeats and blanks.
func decodeCTC(scores []float32, alphabet []string) (string, float64) {
	var text strings.Builder
	var sum float64
	count, previous := 0, 0
	for ; len(scores) >= len(alphabet); scores = scores[len(alphabet):] {
		best := 0
		for class, score := range scores[:len(alphabet)] {
			if score > scores[best] {
				best = class
			}
		}
		if best != 0 && best != previous {
			text.WriteString(alphabet[best])
			sum += float64(scores[best])
			count++
		}
		previous = best
	}
	return strings.TrimSpace(text.String()), sum / float64(max(count, 1))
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
