package lamps

// foreground drops the cells whose colour is common round the lamp, since a loose box takes in some of the panel.
func (p *patch) foreground(cells, rim []int) []int {
	// A colour is common if one in so many of the rim's cells is in its bin or the next.
	const common = 8
	var counts, alike [bins * bins * bins]int16
	for _, i := range rim {
		counts[bin(p.cells[i])]++
	}
	brightest := p.highest(rim, len(rim)/common, colour.top)
	return only(cells, func(i int) bool {
		at := bin(p.cells[i])
		if alike[at] == 0 {
			alike[at] = 1
			for n := range 27 {
				alike[at] += counts[at+(n/9-1)*bins*bins+(n/3%3-1)*bins+n%3-1]
			}
		}
		return int(alike[at]-1)*common <= len(rim) || p.cells[i].top() > brightest+noticed
	})
}

// A bin is 16 levels wide in each channel, and there is an empty one at each end.
const bins = 256/16 + 2

func bin(c colour) int { return ((int(c.r)/16+1)*bins+int(c.g)/16+1)*bins + int(c.b)/16 + 1 }
