// Package labels reads printed text on the CPU, with PP-OCRv6 on ONNX Runtime.
//
// It detects lines in the whole picture, then reads each key alone: a short
// word on a glossy key is often missed by the detector, and a symbol always.
// Last it works out what a press on each label would do.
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
	"tci/internal/pix"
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
	boxes, err := r.detect(picture)
	if err != nil {
		return nil, err
	}
	p := page{Reader: r, picture: picture}
	for _, box := range boxes {
		line, err := r.readLine(picture, box)
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return nil, err
		}
		if legible(line) {
			p.labels = append(p.labels, line)
		}
	}
	p.outlines = outlines(picture, p.labels)
	p.dropRuns()
	p.frameWords()
	for _, key := range slices.Backward(p.keys()) {
		if err := cmp.Or(p.readKey(key), context.Cause(ctx)); err != nil {
			return nil, err
		}
	}
	if err := p.completeKeypad(); err != nil {
		return nil, err
	}
	p.dropRings()
	p.doubtOutOfOrder()
	p.doubtStrays()
	p.markDisplays()
	p.doubtLoneArrow()
	pair(p.labels, p.blank)
	p.completePairs()
	for i, label := range p.labels {
		if label.Inert {
			p.labels[i].Kind = core.KindDisplay
		} else if label.Outline != (core.Box{}) {
			p.labels[i].Kind = core.KindKey
		}
	}
	return inReadingOrder(p.labels), nil
}

// Outlines returns the key-like shapes in a region of a picture, whether or not they bear a label.
func (*Reader) Outlines(picture *image.RGBA, region image.Rectangle) []image.Rectangle {
	if region = region.Intersect(picture.Rect); region.Empty() {
		return nil
	}
	found := outlines(pix.Crop(picture, region), nil)
	for i := range found {
		found[i] = found[i].Add(region.Min)
	}
	return found
}

func legible(label core.Label) bool {
	return label.Confidence >= minConfidence && (len(core.Words(label.Text)) > 0 || label.Text == "+" || label.Text == "-")
}

// within reports whether most of a box lies in another.
func within(box, other image.Rectangle) bool { return area(box.Intersect(other))*10 >= area(box)*7 }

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
