package handheld

import (
	"bufio"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"

	"gonum.org/v1/gonum/spatial/r3"
)

//go:embed room.py
var roomScript string

// Room is the physics room's keypad, where each key puts its own number on the display. python must have the robot kit, with MuJoCo.
func Room(python string, seed uint64) (*Stage, error) {
	renderer := exec.Command(python, "-c", roomScript, strconv.FormatUint(seed, 10))
	renderer.Env, renderer.Stderr = append(os.Environ(), "MUJOCO_GL=egl", "EGL_PLATFORM=surfaceless"), os.Stderr
	in, err := renderer.StdinPipe()
	pipe, failure := renderer.StdoutPipe()
	if err = errors.Join(err, failure); err == nil {
		err = renderer.Start()
	}
	if err != nil {
		return nil, err
	}
	stage := &Stage{Name: "room", Close: func() { _ = errors.Join(in.Close(), renderer.Wait()) }}
	var listed []struct {
		Name, Value  string
		Centre, Half r3.Vec
	}
	out := bufio.NewReader(pipe)
	if line, err := out.ReadBytes('\n'); err != nil || json.Unmarshal(line, &listed) != nil {
		stage.Close()
		return nil, fmt.Errorf("%s could not build the physics room", python)
	}
	display, values := part{listed[0].Name, listed[0].Centre, listed[0].Half}, map[string]string{}
	for _, key := range listed[1:] {
		stage.keys, values[key.Name] = append(stage.keys, part{key.Name, key.Centre, key.Half}), key.Value
	}
	d := sampler{rand.New(rand.NewPCG(seed, 3))}
	for _, i := range d.Perm(len(stage.keys))[:1+d.IntN(2)] {
		stage.wanted = append(stage.wanted, stage.keys[i])
	}
	stage.effect = func(pressed []part) (part, string) { return display, values[pressed[len(pressed)-1].name] }
	stage.check = func(value string) string { return fmt.Sprintf(`{look_at: the display, says: %q}`, value) }
	stage.picture = func(c camera, values map[string]string) (*image.RGBA, error) {
		picture := image.NewRGBA(image.Rectangle{Max: c.Size})
		err := json.NewEncoder(in).Encode(map[string]any{"camera": c, "values": values})
		if err == nil {
			_, err = io.ReadFull(out, picture.Pix)
		}
		return picture, err
	}
	return stage, nil
}
