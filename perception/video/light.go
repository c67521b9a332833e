package video

import (
	"slices"
	"time"

	"tci/core"
)

// Relighting is the room's light going on or off.
type Relighting struct {
	// Before and After are frames on either side of it.
	Before, After time.Duration
	// Became is core.Brighter or core.Darker.
	Became string
	// Levels are the two frames' mean levels, from 0 to 255.
	Levels [2]float64
}

// Relightings finds the steps in the light on each surface. Automatic exposure drifts as the camera turns or a hand
// comes, so a step must be sudden, and must last. One that came while the surface was out of sight must be larger.
func (h *History) Relightings() (found []Relighting) {
	const sudden, holds, step, unseenStep = 350 * time.Millisecond, 400 * time.Millisecond, 1.25, 1.7
	for _, s := range h.Surfaces {
		shown := s.found()
		for n := 0; n+1 < len(shown); n++ {
			next, held := n+1, n+1
			for next+1 < len(shown) && s.at(shown[next+1])-s.at(shown[n]) <= sudden {
				next++
			}
			for held < len(shown) && s.at(shown[held])-s.at(shown[next]) < holds {
				held++
			}
			if held == len(shown) {
				break
			}
			least := float32(step)
			if s.at(shown[next])-s.at(shown[n]) > sudden {
				least = unseenStep
			}
			was, is, stays := s.poses[shown[n]].gain.mean(), s.poses[shown[next]].gain.mean(), s.poses[shown[held]].gain.mean()
			r := Relighting{s.at(shown[n]), s.at(shown[held]), core.Brighter, [2]float64{h.samples[shown[n]].level, h.samples[shown[held]].level}}
			if is < was {
				r.Became, was, is, stays = core.Darker, 1/was, 1/is, 1/stays
			}
			reported := slices.ContainsFunc(found, func(o Relighting) bool { return o.Before <= r.After && r.Before <= o.After })
			if is/was >= least && stays/was >= (1+least)/2 && !reported {
				found, n = append(found, r), held-1
			}
		}
	}
	return found
}
