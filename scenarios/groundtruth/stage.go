package groundtruth

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"tci/core"
	"tci/core/pix"
	"tci/scenarios/sim"
	"tci/scenarios/standin"
)

// ClipSide is the width of the frames that serve only in clips.
const ClipSide = 768

// stage draws and saves frames that the camera did not take. It keeps its first error.
type stage struct {
	*sim.Stage
	dir   string
	count int
	err   error
}

func (s *stage) save(scene sim.Scene, side int) string {
	s.count++
	name := fmt.Sprintf("staged/%04d.jpg", s.count)
	jpeg, err := pix.JPEG(pix.Within(s.Picture(scene), side))
	path := filepath.Join(s.dir, name)
	s.err = cmp.Or(s.err, err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, jpeg, 0o600))
	return name
}

func (r *Recorder) stageChoice(scene sim.Scene, c standin.Choice) []string {
	coming, reaches := scene.Reaching(c.Control, 0.5)
	if !reaches {
		return nil
	}
	touching, _ := scene.Reaching(c.Control, 1)
	files := []string{r.stage.save(coming, ClipSide), r.stage.save(touching, ClipSide), r.stage.save(scene.In(c.After), sim.Width)}
	r.truth.Frames[files[2]] = r.frameOf(scene.In(c.After))
	return files
}

// otherViews are tried as camera moves that show nothing of the goal. The smallest come first, since they most resemble the right ones.
var otherViews = []core.View{
	{BackUp: 0.15},
	{BackUp: 0.5},
	{Tilt: -25},
	{Tilt: 25},
	{Turn: 30},
	{Turn: -30},
	{BackUp: 0.5, Tilt: -35},
	{BackUp: 0.5, Tilt: 35},
	{BackUp: 0.5, Turn: 50},
	{BackUp: 0.5, Turn: -50},
	{BackUp: 0.5, Turn: 90},
	{BackUp: 0.5, Turn: -90},
	{Turn: 180},
}

func (r *Recorder) stageCameraMoves() {
	const mostBlind = 6
	if r.run.PanelsOnly || !r.truth.Achieved || len(r.aims) == 0 || len(r.truth.Checks) == 0 {
		return
	}
	from, known := r.scenes[r.aims[len(r.aims)-1].frame]
	if !known {
		return
	}
	from = from.In(r.world.Truth().State)
	var views []core.View
	for _, check := range r.truth.Checks {
		views = append(views, check.View)
	}
	own, blind, first := len(views), 0, ""
	views = append(views, otherViews...)
	for i, view := range views {
		to, room := from.From(view)
		move, midway := r.moveTo(to), from.Towards(to, 0.5)
		// A move that passes over the evidence is not blind, unless its start showed that evidence already.
		move.Blind = move.Blind && (r.moveTo(midway).Blind || r.moveTo(from).Proves)
		wanted := (i < own && move.Proves) || (i >= own && move.Blind && blind < mostBlind)
		if repeated := slices.Index(views, view) < i; !room || repeated || !wanted {
			continue
		}
		if move.Blind {
			blind++
		}
		if first == "" {
			first = r.stage.save(from, ClipSide)
		}
		move.View, move.Staged = view, []string{first, r.stage.save(midway, ClipSide), r.stage.save(to, ClipSide)}
		r.truth.CameraMoves = append(r.truth.CameraMoves, move)
	}
}

// moveTo says whether a camera move that ends at a scene proves the goal, or shows nothing of it.
func (r *Recorder) moveTo(scene sim.Scene) CameraMove {
	move, began := CameraMove{Blind: true}, r.frameOf(r.start).Objects
	for _, object := range r.frameOf(scene).Objects {
		about := func(c core.Check) bool { return c.Subject == object.Name }
		same := func(t Object) bool { return t.Name == object.Name && t.Value == object.Value }
		checked := slices.ContainsFunc(r.truth.Checks, about)
		move.Proves = move.Proves || (checked && object.Clear)
		if object.Box != (core.Box{}) && (checked || slices.ContainsFunc(r.truth.OtherChecks, about) || !slices.ContainsFunc(began, same)) {
			move.Blind = false
		}
	}
	// A subject that is not a named object, such as a whole screen, could be in any view of its device.
	for _, check := range r.truth.Checks {
		for _, thing := range standin.Resolve(scene.AllObjects(), check.Subject) {
			move.Blind = move.Blind && scene.Project(thing).Box == core.Box{}
		}
	}
	return move
}
