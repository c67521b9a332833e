package video

import (
	"cmp"
	"image"
	"slices"
	"time"

	"tci/core"
	"tci/perception/internal/plane"
)

// Keyframes returns the times of up to n frames that summarise the clip, the most useful first: its end and its start,
// the states after and before each change, each touch, each surface, any flash, and then the sharpest frames in the
// largest gaps.
func (h *History) Keyframes(n int) (times []time.Duration) {
	const near = 2 * period
	last := len(h.samples) - 1
	add := func(at time.Duration) {
		if !slices.ContainsFunc(times, func(t time.Duration) bool { return (t - at).Abs() < near }) {
			times = append(times, at)
		}
	}
	times = slices.Compact([]time.Duration{h.Length, 0})
	actions := slices.Clone(h.Actions)
	slices.Reverse(actions)
	// Changes that a finger caused come before those that happen by themselves, such as a clock's.
	slices.SortStableFunc(actions, func(a, b Action) int { return b.priority() - a.priority() })
	for _, a := range actions {
		if len(a.Changes) > 0 {
			add(a.Changes[0].Part.Best(a.Changes[0].After, 1)[0])
		}
		if a.Touch != nil {
			add(h.samples[h.index((a.Touch.Start+a.Touch.End)/2)].at)
		}
		if len(a.Changes) > 0 {
			add(a.Changes[0].Part.Best(a.Changes[0].Before, 1)[0])
		}
	}
	// Room is left for the other surfaces that the camera turned to.
	times = times[:min(len(times), max(n-len(h.Surfaces)+1, n*3/4, 2))]
	for _, s := range h.Surfaces {
		add(s.At)
	}
	for _, at := range h.surprises(max(n/3, 1)) {
		add(at)
	}
	for len(times) < min(n, last+1) {
		sorted, from, to := slices.Sorted(slices.Values(times)), 0, 0
		for k := 1; k < len(sorted); k++ {
			if a, b := h.index(sorted[k-1]), h.index(sorted[k]); b-a > to-from {
				from, to = a, b
			}
		}
		if to-from < 2 {
			break
		}
		third := max((to-from)/3, 1)
		times = append(times, h.samples[h.sharpest(from+third, to-third+1)].at)
	}
	return times[:min(n, len(times))]
}

// surprises returns up to n frames that stand out by their novelty. They catch what is too brief for a state, or lies on no surface.
func (c *Clip) surprises(n int) (times []time.Duration) {
	const least = 30
	usual := core.Median(core.Map(c.samples, func(s sample) float32 { return s.novelty }))
	novel := core.Filter(c.samples, func(s sample) bool { return s.novelty > least+2*usual })
	slices.SortStableFunc(novel, func(a, b sample) int { return cmp.Compare(b.novelty, a.novelty) })
	for _, s := range novel[:min(n, len(novel))] {
		times = append(times, s.at)
	}
	return times
}

// novelty is the largest difference between a thumbnail and the previous one, once step has aligned them.
func novelty(before, now *image.RGBA, step plane.Homography) (most float32) {
	moved, shared := warp(before, step, now.Rect.Size()), step.Bounds(before.Rect).Intersect(now.Rect).Inset(1)
	for y := shared.Min.Y; y < shared.Max.Y; y++ {
		for i := y*now.Rect.Dx() + shared.Min.X; i < y*now.Rect.Dx()+shared.Max.X; i++ {
			most = max(most, colourAt(moved, i).distance(colourAt(now, i)))
		}
	}
	return most
}

func (a Action) priority() (score int) {
	if len(a.Changes) > 0 {
		score += 2
	}
	if a.Touch != nil {
		score += 3
	}
	return score
}
