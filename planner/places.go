package planner

import (
	"slices"
	"strings"

	"tci/core"
)

// direction is an axis, 0 for across and 1 for down, and the end of it that a count starts from.
type direction struct {
	axis    int
	fromEnd bool
}

var (
	directions = map[string]direction{
		"left": {0, false}, "leftmost": {0, false}, "right": {0, true}, "rightmost": {0, true},
		"top": {1, false}, "topmost": {1, false}, "upper": {1, false}, "bottom": {1, true}, "bottommost": {1, true}, "lower": {1, true},
	}
	middles = []string{"middle", "centre", "center"}
	// placeWords pick a control by where it is among others.
	placeWords = slices.Concat(middles, ordinals[1:], strings.Fields(
		"left leftmost right rightmost top topmost upper bottom bottommost lower last nearest farthest above below under beside"))
)

// byPlace narrows parts down by words such as "top left", or "second from the right". With no such words, all
// parts are kept. The result is empty if it would change were the faint detections real.
func byPlace(parts []candidate, places []string) []candidate {
	sure := core.Filter(parts, func(c candidate) bool { return !c.Faint })
	found, withFaint := atPlace(sure, places), atPlace(parts, places)
	if len(found) == 1 && (len(withFaint) != 1 || withFaint[0].Box != found[0].Box) {
		return nil
	}
	return found
}

func atPlace(parts []candidate, places []string) []candidate {
	count := 0
	for i, word := range places {
		way, isDirection := directions[word]
		rows := groupAlong(parts, longerAxis(parts))
		switch n := slices.Index(ordinals, word); {
		case isDirection:
			rows = groupAlong(parts, way.axis)
			if way.fromEnd {
				slices.Reverse(rows)
			}
		case n > 0 && i+1 < len(places):
			count = n - 1 // The next word says where to count from.
			continue
		case n > 0:
			count = n - 1
		case word == "last":
			count = len(rows) - 1
		case slices.Contains(middles, word) && len(rows)%2 == 1:
			count = len(rows) / 2
		default:
			return nil
		}
		// If "the left one" is asked for and there is only one, the detector has missed the others.
		if len(rows) < 2 || count >= len(rows) {
			return nil
		}
		parts, count = rows[count], 0
	}
	return parts
}

// groupAlong sorts parts along an axis, and groups those that are level with each other.
func groupAlong(parts []candidate, axis int) (rows [][]candidate) {
	parts = slices.SortedFunc(slices.Values(parts), func(a, b candidate) int { return a.Box.Centre()[axis] - b.Box.Centre()[axis] })
	for i, part := range parts {
		size := part.Box[axis+2] - part.Box[axis]
		if i == 0 || 3*(part.Box.Centre()[axis]-parts[i-1].Box.Centre()[axis]) > size {
			rows = append(rows, nil)
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], part)
	}
	return rows
}

func longerAxis(parts []candidate) int {
	if len(groupAlong(parts, 1)) > len(groupAlong(parts, 0)) {
		return 1
	}
	return 0
}

// nearest returns the candidate that is clearly the nearest to a box, if it is within reach. A negative reach has no limit.
func nearest(to core.Box, reach int, all []candidate) []candidate {
	all = slices.SortedFunc(slices.Values(all), func(a, b candidate) int { return to.Gap(a.Box) - to.Gap(b.Box) })
	if len(all) == 0 || (reach >= 0 && to.Gap(all[0].Box) > reach) || (len(all) > 1 && 2*to.Gap(all[1].Box) <= 3*to.Gap(all[0].Box)) {
		return nil
	}
	return all[:1]
}
