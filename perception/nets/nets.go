// Package nets runs the three small networks that are built into tci: the
// detector, the key reader and the display reader.
//
// They are made by the recipes in training/, which prepare a network's input
// and decode its output as this package does. Each file carries its own classes,
// and the threshold that was set on validation data. See docs/networks.md.
//
// Pictures may be sub-images, and boxes are in the picture's own coordinates.
package nets

import (
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
)

//go:embed weights/*.onnx
var weights embed.FS

// Networks is safe for concurrent use, and lasts as long as the process.
type Networks struct{ detector, keys, display *network }

var (
	embedded = sync.OnceValue(func() *Networks {
		return &Networks{builtIn(detectorRole), builtIn(keysRole), builtIn(displayRole)}
	})
	chosen atomic.Pointer[Networks]
)

func builtIn(r role) *network {
	file, _ := weights.ReadFile("weights/" + r.name + ".onnx")
	n, err := parse(file, r)
	if err != nil {
		panic("nets: the built-in " + r.name + ".onnx: " + err.Error())
	}
	return n
}

// Embedded returns the built-in networks.
func Embedded() *Networks { return embedded() }

// Default returns the networks that were given to SetDefault, or else the built-in ones.
func Default() *Networks {
	if n := chosen.Load(); n != nil {
		return n
	}
	return Embedded()
}

// SetDefault chooses the networks for the whole process. Nil chooses the built-in ones.
func SetDefault(n *Networks) { chosen.Store(n) }

// Digest tells one set of weights from another.
func (n *Networks) Digest() string {
	return fmt.Sprintf("%.6x", sha256.Sum256(slices.Concat(n.detector.file, n.keys.file, n.display.file)))
}

// Load reads detector.onnx, keys.onnx and display.onnx from a folder. The built-in networks stand in for one or two that are missing.
func Load(dir string) (*Networks, error) {
	loaded := *Embedded()
	for _, slot := range []**network{&loaded.detector, &loaded.keys, &loaded.display} {
		path := filepath.Join(dir, (*slot).role.name+".onnx")
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		n, err := loadFile(path, (*slot).role)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		*slot = n
	}
	if loaded == *Embedded() {
		return nil, fmt.Errorf("%s has no detector.onnx, keys.onnx or display.onnx", dir)
	}
	return &loaded, nil
}
