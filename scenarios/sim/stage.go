package sim

import (
	"image"
	"time"

	"tci/scenarios"
)

// Stage draws scenes that need not have happened, with their world's light and camera.
type Stage struct {
	world  *World
	imager *imager
	at     time.Time
}

// Stage returns a new Stage. It is for use once the episode is over.
func (w *World) Stage() *Stage { return &Stage{w, w.newImager(), w.start} }

// Picture draws a scene of the stage's world, with the camera at rest and its exposure settled.
func (s *Stage) Picture(scene Scene) *image.RGBA {
	const pause = 10 * time.Second
	w, since := s.world, s.at.Add(time.Second)
	w.mu.Lock()
	defer w.mu.Unlock()
	s.at = s.at.Add(pause)
	m := &machine{state: scene.Values, ranges: w.scenario.Ranges}
	return s.imager.show(s.imager.compare(snapshot{s.at, scene.posture, &epoch{since, m, lightOf(w.scenario, m), since}, since}))
}

func lightOf(scenario *scenarios.Scenario, m *machine) float64 {
	for _, light := range scenario.Room.Light {
		if m.holds(light.Condition) {
			return light.Level
		}
	}
	return 1
}

// Reaching returns the scene with the finger a share of its way to a control, and whether the arm is long enough.
func (s Scene) Reaching(control Object, share float64) (Scene, bool) {
	s.posture.finger, s.posture.extension = new(s.centre(control)), share
	return s, s.inReach(control)
}

// Towards returns the scene with the camera a share of its way to another's.
func (s Scene) Towards(other Scene, share float64) Scene {
	s.posture = posture{pose: s.posture.pose.towards(other.posture.pose, share)}
	return s
}
