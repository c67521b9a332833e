package looks

import (
	"image"
	"slices"
)

// A lighting's unknowns. After them comes the glare at each node of a grid.
const (
	redGain = iota
	_
	_
	gainRight
	gainDown
	shiftRight
	shiftDown
	softness
	firstNode
)

// white is about the level that glare tends to.
const white = 235

// lighting is all that may make a pair differ while the state is the same.
type lighting struct {
	values        []float64
	columns, rows int
	// perX and perY are cells of the grid to a pixel.
	perX, perY float64
}

// softer is the variance of the blur that the view has more than the look.
func (l *lighting) softer() float64 { return 2 * l.values[softness] }

// lighting fits one, starting from an earlier one if there is any.
func (p *pair) lighting(l *lighting) *lighting {
	// Glare is smooth over pitch pixels of the look.
	const pitch, mostCells, samples = 56, 8, 1500
	size, slacks := p.patch.Rect.Size(), []float64{10}
	if l == nil {
		cells := func(length int) int { return clamp(int(float64(length)/p.zoom/pitch+0.5), 1, mostCells) }
		l, slacks = &lighting{columns: cells(size.X) + 1, rows: cells(size.Y) + 1}, []float64{80, 20}
		l.perX, l.perY, l.values = float64(l.columns-1)/float64(size.X), float64(l.rows-1)/float64(size.Y), make([]float64, firstNode+l.columns*l.rows)
	}
	l.values[softness] = 0
	part := p.shown.Inset(1)
	stride := max(1, int(area(part)/samples))
	for stride > 1 && gcd(stride, part.Dx()) > 1 {
		stride++
	}
	var terms []term
	for _, slack := range slacks {
		equations, total := newSystem(len(l.values)), 1.0
		for k := 0; k < part.Dx()*part.Dy(); k += stride {
			x, y := part.Min.X+k%part.Dx(), part.Min.Y+k/part.Dx()
			for c := range 3 {
				i := p.old.PixOffset(x, y) + c
				terms = l.terms(terms[:0], p, x, y, c)
				change := float64(p.now.Pix[i]) - float64(p.old.Pix[i])
				miss := (change - l.of(terms)) / slack
				weight := 1 / (1 + miss*miss)
				equations.add(terms, change, weight*weight)
				total += weight * weight
			}
		}
		for unknown := range l.values {
			weight := 0.5
			if unknown < firstNode {
				weight = []float64{30, 30, 30, 60, 60, 0.1, 0.1, 0.02}[unknown]
			}
			equations.hold(unknown, weight*total)
		}
		l.stiffen(equations, total, p.zoom)
		l.values = equations.solve()
	}
	l.bound()
	return l
}

// stiffen makes the glare's grid hard to bend, or it would take a lamp's glow for glare.
func (l *lighting) stiffen(equations system, samples, zoom float64) {
	const stiffness, atPitch = 700, 45
	bend := func(node, step int, cellsPerPixel float64) {
		squeeze := atPitch * cellsPerPixel * zoom
		weight := stiffness * squeeze * squeeze * squeeze * squeeze * samples / float64(l.columns*l.rows)
		equations.add([]term{{node - step, 1}, {node, -2}, {node + step, 1}}, 0, weight)
	}
	for i := range l.columns * l.rows {
		if column := i % l.columns; column > 0 && column < l.columns-1 {
			bend(firstNode+i, 1, l.perX)
		}
		if row := i / l.columns; row > 0 && row < l.rows-1 {
			bend(firstNode+i, l.columns, l.perY)
		}
	}
}

// glareAt is how far a pixel of the view has gone towards white. It is negative where the look has the glare.
func (l *lighting) glareAt(x, y int) float64 {
	u, v := float64(x)*l.perX, float64(y)*l.perY
	nodes, a, b := l.values[firstNode+int(v)*l.columns+int(u):], u-float64(int(u)), v-float64(int(v))
	return (1-b)*((1-a)*nodes[0]+a*nodes[1]) + b*((1-a)*nodes[l.columns]+a*nodes[l.columns+1])
}

// bound keeps a change of state from passing for one of light.
func (l *lighting) bound() {
	for unknown, value := range l.values {
		if unknown >= firstNode {
			l.values[unknown] = clamp(value, -1.2, 0.6)
		} else {
			most := []float64{0.15, 0.15, 0.15, 0.2, 0.2, 0.7, 0.7, 2}[unknown]
			l.values[unknown] = clamp(value, -most, most)
		}
	}
}

// terms appends what each unknown adds to a channel of a pixel that is not on the patch's edge.
func (l *lighting) terms(terms []term, p *pair, x, y, channel int) []term {
	i, row := y*p.old.Stride+4*x+channel, p.old.Stride
	mean := func(i int) float64 { return float64(int(p.old.Pix[i])+int(p.now.Pix[i])) / 2 }
	level, left, right, up, down := float64(p.old.Pix[i]), mean(i-4), mean(i+4), mean(i-row), mean(i+row)
	u, v := float64(x)*l.perX, float64(y)*l.perY
	node, glare := firstNode+int(v)*l.columns+int(u), white-level
	a, b := u-float64(int(u)), v-float64(int(v))
	return append(terms,
		term{redGain + channel, level}, term{gainRight, level * (u/float64(l.columns-1) - 0.5)}, term{gainDown, level * (v/float64(l.rows-1) - 0.5)},
		term{shiftRight, (right - left) / 2}, term{shiftDown, (down - up) / 2}, term{softness, left + right + up + down - 4*mean(i)},
		term{node, glare * (1 - a) * (1 - b)}, term{node + 1, glare * a * (1 - b)}, term{node + l.columns, glare * (1 - a) * b}, term{node + l.columns + 1, glare * a * b})
}

func (l *lighting) of(terms []term) (change float64) {
	for _, t := range terms {
		change += t.factor * l.values[t.unknown]
	}
	return change
}

// apply returns the look's patch as it should be in the view, and the share of
// each pixel's contrast that glare has left. It is the sum of the terms, made quick.
func (l *lighting) apply(p *pair) (out *image.RGBA, kept []float32) {
	kept = make([]float32, len(p.old.Pix)/4)
	out = &image.RGBA{Pix: slices.Clone(p.old.Pix), Stride: p.old.Stride, Rect: p.old.Rect}
	values, part, old, now, row := l.values, p.shown.Inset(1), p.old.Pix, p.now.Pix, p.old.Stride
	byX, byY, soft := float32(values[shiftRight]/4), float32(values[shiftDown]/4), float32(values[softness]/2)
	sum := func(i int) int32 { return int32(old[i]) + int32(now[i]) }
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for x := part.Min.X; x < part.Max.X; x++ {
			u, v := float64(x)*l.perX, float64(y)*l.perY
			glare := float32(l.glareAt(x, y))
			kept[y*row/4+x] = min(1-glare, 1)
			gain := 1 + values[gainRight]*(u/float64(l.columns-1)-0.5) + values[gainDown]*(v/float64(l.rows-1)-0.5)
			for c := range 3 {
				i := y*row + 4*x + c
				level, left, right, up, down := float32(old[i]), sum(i-4), sum(i+4), sum(i-row), sum(i+row)
				level = level*float32(gain+values[redGain+c]) + glare*(white-level) + byX*float32(right-left) + byY*float32(down-up) + soft*float32(left+right+up+down-4*sum(i))
				out.Pix[i] = byte(clamp(int(level+0.5), 0, 255))
			}
		}
	}
	return out, kept
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
