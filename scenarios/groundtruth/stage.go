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

// stage saves frames that the camera did not take. It keeps its first error.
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
	s.err = cmp.Or(s.err, err, os.MkdirAll(filepath.Join(s.dir, "staged"), 0o700), os.WriteFile(filepath.Join(s.dir, name), jpeg, 0o600))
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

// otherViews are tried as looks that show nothing, the least moves first, since those look most like the right ones.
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

func (r *Recorder) stageLooks() {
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
		look, midway := r.lookAt(to), from.Towards(to, 0.5)
		// One that passes over the evidence would show what its start did not.
		look.Blind = look.Blind && (r.lookAt(midway).Blind || r.lookAt(from).Proves)
		if !room || slices.Index(views, view) < i || (i < own && !look.Proves) || (i >= own && (!look.Blind || blind == mostBlind)) {
			continue
		}
		if look.Blind {
			blind++
		}
		if first == "" {
			first = r.stage.save(from, ClipSide)
		}
		look.View, look.Staged = view, []string{first, r.stage.save(midway, ClipSide), r.stage.save(to, ClipSide)}
		r.truth.Looks = append(r.truth.Looks, look)
	}
}

func (r *Recorder) lookAt(scene sim.Scene) Look {
	look, began := Look{Blind: true}, r.frameOf(r.start).Things
	for _, thing := range r.frameOf(scene).Things {
		about := func(c core.Check) bool { return c.Subject == thing.Name }
		same := func(t Thing) bool { return t.Name == thing.Name && t.Value == thing.Value }
		checked := slices.ContainsFunc(r.truth.Checks, about)
		look.Proves = look.Proves || (checked && thing.Clear)
		if thing.Box != (core.Box{}) && (checked || slices.ContainsFunc(r.truth.OtherChecks, about) || !slices.ContainsFunc(began, same)) {
			look.Blind = false
		}
	}
	// A subject that is no named thing, such as a whole screen, could be in any view of its device.
	for _, check := range r.truth.Checks {
		for _, thing := range standin.Resolve(scene.Everything(), check.Subject) {
			look.Blind = look.Blind && scene.Sight(thing).Box == core.Box{}
		}
	}
	return look
}
