package plane

// Correct returns h moved by least squares, so that it takes n weighted points
// to their partners. Few points, or points in a line, move it little.
func (h Homography) Correct(n int, each func(i int) (from, to Point, weight float64)) Homography {
	pairs := make([]pair, n)
	for i := range pairs {
		pairs[i].from, pairs[i].to, pairs[i].weight = each(i)
	}
	return refine(h, pairs)
}

// Stretches returns the least and the most that lengths at p are multiplied by.
// The least is negative for a mirror.
func (h Homography) Stretches(p Point) (least, most float64) { return h.stretch(p) }
