package lamps

import "slices"

// spread is a breadth-first search from the seeds, through the cells that enter allows, for at most so many steps. It
// returns the ring of cells that each step reached; the first ring is the seeds. It stops short of the patch's edge.
func (p *patch) spread(seeds []int, steps int, enter func(i int) bool) [][]int {
	open, rings, w := slices.Clone(p.seen), [][]int{seeds}, p.size.X
	clear(open[:w])
	clear(open[len(open)-w:])
	for i := 0; i < len(open); i += w {
		open[i], open[i+w-1] = false, false
	}
	for _, i := range seeds {
		open[i] = false
	}
	queue := make([]int, 0, 512)
	for ; steps > 0 && len(seeds) > 0; steps-- {
		start := len(queue)
		for _, from := range seeds {
			for _, step := range [4]int{-1, 1, -w, w} {
				if i := from + step; open[i] {
					if open[i] = false; enter(i) {
						queue = append(queue, i)
					}
				}
			}
		}
		seeds = queue[start:]
		rings = append(rings, seeds)
	}
	return rings
}

func anywhere(int) bool { return true }

// ring is a quantile of a measure over the rings of a spread from near to far, to the nearest level.
func (p *patch) ring(rings [][]int, near, far int, share float32, measure func(colour) float32) float32 {
	var levels histogram
	for _, ring := range rings[min(near, len(rings)):min(far+1, len(rings))] {
		for _, i := range ring {
			levels.add(measure(p.cells[i]))
		}
	}
	return levels.highest(1 + int((1-share)*float32(levels.n)))
}

// even is true of rings with much the same brightness all round, which a bezel or print would not have.
func (p *patch) even(rings [][]int, near, far int) bool {
	return p.ring(rings, near, far, 0.8, colour.mean)-p.ring(rings, near, far, 0.2, colour.mean) < 35
}
