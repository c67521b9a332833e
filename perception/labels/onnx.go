package labels

import (
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

// ONNX Runtime has one environment for the life of the process.
var environment sync.Mutex

func startRuntime(library string) error {
	environment.Lock()
	defer environment.Unlock()
	if ort.IsInitialized() {
		return nil
	}
	// A bare name would be looked up among the system's libraries.
	library, err := filepath.Abs(library)
	if err != nil {
		return err
	}
	ort.SetSharedLibraryPath(library)
	if err := ort.InitializeEnvironment(ort.WithLogLevelError()); err != nil {
		return fmt.Errorf("ONNX Runtime 1.31 or later is needed: %w", err)
	}
	return ort.DisableTelemetry()
}

// network takes one picture and gives one tensor.
type network struct{ session *ort.DynamicAdvancedSession }

func openNetwork(path string) (*network, error) {
	inputs, outputs, err := ort.GetInputOutputInfo(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Base(path), err)
	}
	if len(inputs) != 1 || len(outputs) == 0 {
		return nil, fmt.Errorf("%s is not a PP-OCR network", filepath.Base(path))
	}
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer func() { _ = options.Destroy() }()
	// Spinning threads would starve the video decoder and the heartbeat.
	err = errors.Join(
		options.SetIntraOpNumThreads(min(4, runtime.GOMAXPROCS(0))),
		options.AddSessionConfigEntry("session.intra_op.allow_spinning", "0"),
	)
	if err != nil {
		return nil, err
	}
	session, err := ort.NewDynamicAdvancedSession(path, []string{inputs[0].Name}, []string{outputs[0].Name}, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Base(path), err)
	}
	return &network{session}, nil
}

// metadata returns "" for a key that the network lacks.
func (n *network) metadata(key string) string {
	metadata, err := n.session.GetModelMetadata()
	if err != nil {
		return ""
	}
	defer func() { _ = metadata.Destroy() }()
	value, _, _ := metadata.LookupCustomMetadataMap(key)
	return value
}

// run feeds the picture as BGR planes from -1 to 1, padded with grey to the
// width. It returns the output and the length of its last dimension.
func (n *network) run(picture *image.RGBA, width int) ([]float32, int, error) {
	height := picture.Rect.Dy()
	plane := width * height
	planes := make([]float32, 3*plane)
	for y := range height {
		row := picture.Pix[y*picture.Stride:]
		for x := range picture.Rect.Dx() {
			for channel := range 3 {
				planes[channel*plane+y*width+x] = float32(row[4*x+2-channel])/127.5 - 1
			}
		}
	}
	input, err := ort.NewTensor(ort.NewShape(1, 3, int64(height), int64(width)), planes)
	if err != nil {
		return nil, 0, err
	}
	defer func() { _ = input.Destroy() }()
	outputs := []ort.Value{nil}
	if err := n.session.Run([]ort.Value{input}, outputs); err != nil {
		return nil, 0, fmt.Errorf("label reader: %w", err)
	}
	defer func() { _ = outputs[0].Destroy() }()
	output, ok := outputs[0].(*ort.Tensor[float32])
	if !ok || len(output.GetShape()) == 0 {
		return nil, 0, errors.New("label reader: a network's output is not an array of float32")
	}
	shape := output.GetShape()
	return slices.Clone(output.GetData()), int(shape[len(shape)-1]), nil
}

func (n *network) close() {
	if n != nil {
		_ = n.session.Destroy()
	}
}
