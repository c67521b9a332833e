// Package labels reads printed text on the CPU, with PP-OCRv6 on ONNX Runtime.
//
// It detects lines in the whole picture, then reads each button-like outline
// alone: a short word on a glossy key is often missed by the detector.
package labels

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"tci/core"
)

// Text below this confidence is mostly pictures mistaken for letters.
const minConfidence = 0.6

// Reader is the label reader. It reads one picture at a time.
type Reader struct {
	mu                   sync.Mutex
	detector, recogniser *network
	alphabet             []string
}

// Open loads det.onnx, rec.onnx and libonnxruntime.so from a folder.
func Open(dir string) (*Reader, error) {
	r := &Reader{}
	if err := r.load(dir); err != nil {
		r.Close()
		return nil, fmt.Errorf("label reader in %s: %w; `make model` sets it up, and `--labels off` runs without it", dir, err)
	}
	return r, nil
}

func (r *Reader) load(dir string) (err error) {
	for _, name := range []string{"det.onnx", "rec.onnx", "libonnxruntime.so"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			return errors.New(name + " is missing")
		}
	}
	if err := startRuntime(filepath.Join(dir, "libonnxruntime.so")); err != nil {
		return err
	}
	if r.detector, err = openNetwork(filepath.Join(dir, "det.onnx")); err != nil {
		return err
	}
	if r.recogniser, err = openNetwork(filepath.Join(dir, "rec.onnx")); err != nil {
		return err
	}
	r.alphabet, err = loadAlphabet(r.recogniser.metadata("character"), filepath.Join(dir, "rec.yml"))
	return err
}

// Read returns the picture's text, roughly in reading order.
func (r *Reader) Read(ctx context.Context, picture *image.RGBA) ([]core.Label, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	lines, err := r.detect(picture)
	if err != nil {
		return nil, err
	}
	var labels []core.Label
	for _, line := range lines {
		label, err := r.recognise(picture, line)
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return nil, err
		}
		if legible(label) {
			labels = append(labels, label)
		}
	}
	for _, outline := range outlines(picture) {
		if labels, err = r.readOutline(picture, outline, labels); err != nil {
			return nil, err
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
	return inReadingOrder(labels), nil
}

func legible(label core.Label) bool {
	return label.Confidence >= minConfidence && len(core.Words(label.Text)) > 0
}

// readOutline gives the outline to the lines in it, or else reads it alone.
func (r *Reader) readOutline(picture *image.RGBA, outline image.Rectangle, labels []core.Label) ([]core.Label, error) {
	glare := inGlare(picture, outline)
	if isGlyph(outline, labels) || claim(outline, glare, labels) {
		return labels, nil
	}
	var best core.Label
	// The word fills an unknown share of the key, and the recogniser likes it tight.
	for _, share := range [][2]float64{{0.9, 0.7}, {0.6, 0.6}} {
		inset := image.Pt(int(float64(outline.Dx())*(1-share[0])/2), int(float64(outline.Dy())*(1-share[1])/2))
		label, err := r.recognise(picture, image.Rectangle{Min: outline.Min.Add(inset), Max: outline.Max.Sub(inset)})
		if err != nil {
			return nil, err
		}
		if legible(label) && label.Confidence > best.Confidence {
			best = label
		}
		if best.Confidence > 0.9 {
			break
		}
	}
	if best.Text == "" {
		return labels, nil
	}
	best.Outline, best.Glare = core.BoxOf(outline), glare
	return append(slices.DeleteFunc(labels, func(line core.Label) bool {
		return line.Text == best.Text && line.Box.Rect().Overlaps(outline)
	}), best), nil
}

// isGlyph reports whether the outline is only a round letter, or a run of
// them, in a line that was already read.
func isGlyph(outline image.Rectangle, labels []core.Label) bool {
	return slices.ContainsFunc(labels, func(line core.Label) bool {
		box := line.Box.Rect()
		return outline.Dy()*10 <= box.Dy()*11 && area(outline.Intersect(box))*10 >= area(outline)*7
	})
}

// claim reports whether the outline holds text that was already read. Outlines
// come smallest first, so a line keeps its key and not the panel round it.
func claim(outline image.Rectangle, glare bool, labels []core.Label) bool {
	var inside []int
	for i, label := range labels {
		if area(label.Box.Rect().Intersect(outline))*10 >= area(label.Box.Rect())*7 {
			inside = append(inside, i)
		}
	}
	const mostLines = 3
	if len(inside) <= mostLines && !slices.ContainsFunc(inside, func(i int) bool { return labels[i].Outline != core.Box{} }) {
		for _, i := range inside {
			labels[i].Outline, labels[i].Glare = core.BoxOf(outline), glare
		}
	}
	return len(inside) > 0
}

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }

// inReadingOrder sorts into rows, and each row from the left.
func inReadingOrder(labels []core.Label) []core.Label {
	slices.SortStableFunc(labels, func(a, b core.Label) int { return a.Box.Centre()[1] - b.Box.Centre()[1] })
	for start := 0; start < len(labels); {
		end := start + 1
		for end < len(labels) && labels[end].Box.Centre()[1] < labels[start].Box[3] {
			end++
		}
		slices.SortStableFunc(labels[start:end], func(a, b core.Label) int { return a.Box[0] - b.Box[0] })
		start = end
	}
	return labels
}

// Close frees the networks.
func (r *Reader) Close() {
	r.detector.close()
	r.recogniser.close()
}
