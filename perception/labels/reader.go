// Package labels finds a panel's parts, and reads what is printed on them and beside them.
//
// The project's detector boxes the parts. Its key reader and PP-OCRv6, on ONNX Runtime, each read every key, and a
// key's name is sure only as far as the two bear each other out. PP-OCR also reads the lines that lie on no key.
// Last, each name beside a blank key is paired with that key.
package labels

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"tci/core"
	"tci/core/pix"
)

// Reader is the label reader. It reads one picture at a time.
type Reader struct {
	mu                   sync.Mutex
	detector, recogniser *network
	alphabet             []string
}

// Embedded returns a reader without PP-OCR. It needs no files, and reads only symbols and names of up to three characters.
func Embedded() *Reader { return &Reader{} }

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

// Read returns the picture's text and parts, roughly in reading order.
func (r *Reader) Read(ctx context.Context, picture *image.RGBA) ([]core.Label, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	parts := detectParts(picture)
	lines, err := r.readLines(ctx, picture, parts)
	if err != nil {
		return nil, err
	}
	parts = correctKinds(parts, lines)
	parts = withLines(parts, withReadouts(picture, parts, lines))
	for _, p := range parts {
		if err := errors.Join(r.readName(picture, p), context.Cause(ctx)); err != nil {
			return nil, err
		}
	}
	parts = withoutRepeats(slices.DeleteFunc(parts, (*part).unconfirmed))
	checkNumberOrder(parts)
	markInert(parts)
	assignButtons(parts)
	var labels []core.Label
	for _, p := range parts {
		labels = append(labels, p.labels(picture)...)
	}
	return inReadingOrder(labels), nil
}

// ReadLine reads a box, which must overlap the picture, as one line of text. A reader without PP-OCR gives none.
func (r *Reader) ReadLine(picture *image.RGBA, box image.Rectangle) (core.Label, error) {
	if r.recogniser == nil {
		return core.Label{}, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	characters, err := r.recognise(pix.Crop(picture, box))
	return spell(characters, box), err
}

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
