package nets

// #cgo pkg-config: opencv4
// int nets_probe(const char *file, int length, const int *input, int *output, char *message, int room);
import "C"

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"unsafe"
)

const (
	// format is FORMAT in training's export.py.
	format      = 1
	maxFileSize = 64 << 20
)

// A shape is a tensor's batch, channels, height and width.
type shape [4]int

// A role is one of the three networks' jobs.
type role struct {
	name string
	// trials are input shapes of different sizes, with which a user's own file is tested when it is loaded.
	trials [2]shape
	output func(input shape, classes int) shape
}

// description is the JSON in a file's metadata.
type description struct {
	Network   string   `json:"network"`
	Format    int      `json:"format"`
	Threshold float64  `json:"threshold"`
	Classes   []string `json:"classes"`
}

// parse checks a file's digest, which is its last bytes, and reads its description.
func parse(file []byte, r role) (*network, error) {
	end := max(0, len(file)-2*sha256.Size)
	digest, start := sha256.Sum256(file[:end]), bytes.LastIndex(file[:end], []byte(`{"network":`))
	if start < 0 || hex.EncodeToString(digest[:]) != string(file[end:]) {
		return nil, errors.New("the file is damaged, or was not written by tci's training recipes")
	}
	var d description
	switch err := json.NewDecoder(bytes.NewReader(file[start:end])).Decode(&d); {
	case err != nil:
		return nil, fmt.Errorf("its description cannot be read: %w", err)
	case d.Network != r.name:
		return nil, fmt.Errorf("it holds the network %q, and not %q", d.Network, r.name)
	case d.Format != format:
		return nil, fmt.Errorf("it has format %d, and this tci reads format %d; train it with this version's recipe", d.Format, format)
	case len(d.Classes) < 2 || d.Threshold <= 0 || d.Threshold > 1:
		return nil, errors.New("its description needs classes, and a threshold from 0 to 1")
	}
	return &network{role: r, description: d, file: file}, nil
}

func loadFile(path string, r role) (*network, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return nil, fmt.Errorf("a network is a plain file of at most %d MiB", maxFileSize>>20)
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	n, err := parse(file, r)
	if err != nil {
		return nil, err
	}
	for _, input := range r.trials {
		got, err := probe(file, input)
		if err != nil {
			return nil, err
		}
		if want := r.output(input, len(n.Classes)); got != want {
			return nil, fmt.Errorf("its output for an input of %v is %v, and not %v", input, got, want)
		}
	}
	return n, nil
}

// probe runs a file once, and returns its output's shape. It catches OpenCV's exceptions, which under gocv would kill the process.
func probe(file []byte, input shape) (shape, error) {
	var (
		in      = [4]C.int{C.int(input[0]), C.int(input[1]), C.int(input[2]), C.int(input[3])}
		out     [4]C.int
		message [300]C.char
	)
	data := (*C.char)(unsafe.Pointer(&file[0]))
	if C.nets_probe(data, C.int(len(file)), &in[0], &out[0], &message[0], C.int(len(message))) != 0 {
		return shape{}, fmt.Errorf("OpenCV cannot run it: %s", strings.Join(strings.Fields(C.GoString(&message[0])), " "))
	}
	return shape{int(out[0]), int(out[1]), int(out[2]), int(out[3])}, nil
}
