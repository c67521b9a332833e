package lamps

// histogram counts levels, for quantiles without sorting.
type histogram struct {
	counts [256]int32
	n      int
}

func (t *histogram) add(level float32) {
	t.counts[min(max(int(level+0.5), 0), 255)]++
	t.n++
}

// highest returns the nth highest level, or 0.
func (t *histogram) highest(n int) float32 {
	for level := 255; level > 0; level-- {
		if n -= int(t.counts[level]); n <= 0 {
			return float32(level)
		}
	}
	return 0
}

func (t *histogram) median() float32 { return t.highest(t.n/2 + 1) }
