package symbols

import (
	"image"
	"slices"

	"gocv.io/x/gocv"

	"tci/internal/pix"
)

const (
	faceHeight = 72
	cuts       = 8
	// Less difference in brightness than this is dirt or noise.
	leastContrast = 20
)

// mark is what stands in the middle of a key at one brightness.
type mark struct {
	shape
	box image.Rectangle
}

func marksOn(picture *image.RGBA, key image.Rectangle) (marks []mark) {
	if key = key.Intersect(picture.Rect); key.Empty() || key.Dx() > 8*key.Dy() || key.Dy() > 8*key.Dx() {
		return nil
	}
	size := image.Pt(min(key.Dx()*faceHeight/key.Dy(), 3*faceHeight), faceHeight)
	inPicture := func(p image.Point) image.Point {
		return key.Min.Add(image.Pt((p.X*key.Dx()+size.X/2)/size.X, (p.Y*key.Dy()+size.Y/2)/size.Y))
	}
	for _, plane := range planesOf(pix.Resize(pix.Crop(picture, key), size)) {
		low, high := rangeOf(plane, size)
		for cut := 1; cut <= cuts && high-low >= leastContrast; cut++ {
			owners, blots := blotsOf(plane, size, byte(low+(high-low)*cut/(cuts+1)))
			for _, group := range groupsOf(blots, size) {
				var box image.Rectangle
				for _, i := range group {
					box = box.Union(blots[i].box)
				}
				shape := shapeOf(box, func(x, y int) bool { return slices.Contains(group, owners[y*size.X+x]) })
				marks = append(marks, mark{shape, image.Rectangle{Min: inPicture(box.Min), Max: inPicture(box.Max)}})
			}
		}
	}
	return marks
}

// planesOf gives the brightness and, for a colourful face, the weakest colour: red on steel has little contrast in grey.
func planesOf(face *image.RGBA) [][]byte {
	const colourful = 60
	grey, weakest := make([]byte, len(face.Pix)/4), make([]byte, len(face.Pix)/4)
	coloured := 0
	for i := range grey {
		r, g, b := face.Pix[4*i], face.Pix[4*i+1], face.Pix[4*i+2]
		grey[i], weakest[i] = byte((3*int(r)+6*int(g)+int(b))/10), min(r, g, b)
		if max(r, g, b)-weakest[i] > colourful {
			coloured++
		}
	}
	if coloured*30 < len(grey) {
		return [][]byte{grey, levelled(grey, face.Rect.Size())}
	}
	return [][]byte{grey, weakest}
}

// levelled takes away the shading and glare that are broader than a mark.
func levelled(plane []byte, size image.Point) []byte {
	var s pix.Scope
	defer s.Close()
	out := s.New()
	gocv.MedianBlur(*s.Bytes(plane, size.X, size), out, faceHeight/3|1)
	level := out.ToBytes()
	for i, value := range plane {
		level[i] = byte(128 + (int(value)-int(level[i]))/2)
	}
	return level
}

// rangeOf spans the middle of the face, since the rim often has the brightest and darkest pixels.
func rangeOf(plane []byte, size image.Point) (low, high int) {
	low = 255
	for y := size.Y / 4; y < size.Y*3/4; y++ {
		row := plane[y*size.X+size.X/4 : y*size.X+size.X*3/4]
		low, high = min(low, int(slices.Min(row))), max(high, int(slices.Max(row)))
	}
	return low, high
}

// blot is a connected patch on one side of a brightness.
type blot struct {
	box    image.Rectangle
	pixels int
	bright bool
}

// blotsOf also returns each pixel's blot.
func blotsOf(plane []byte, size image.Point, level byte) (owners []int32, blots []blot) {
	owners = slices.Repeat([]int32{-1}, len(plane))
	var stack []int
	for start := range plane {
		if owners[start] >= 0 {
			continue
		}
		id, b := int32(len(blots)), blot{bright: plane[start] > level, box: image.Rectangle{Min: size}}
		visit := func(inside bool, i int) {
			if inside && owners[i] < 0 && plane[i] > level == b.bright {
				owners[i], stack = id, append(stack, i)
			}
		}
		for visit(true, start); len(stack) > 0; b.pixels++ {
			i := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			x, y := i%size.X, i/size.X
			b.box = image.Rectangle{image.Pt(min(b.box.Min.X, x), min(b.box.Min.Y, y)), image.Pt(max(b.box.Max.X, x+1), max(b.box.Max.Y, y+1))}
			visit(x > 0, i-1)
			visit(x < size.X-1, i+1)
			visit(y > 0, i-size.X)
			visit(y < size.Y-1, i+size.X)
		}
		blots = append(blots, b)
	}
	return owners, blots
}

// groupsOf joins each blot to those in line with it, so that one letter of a word is never taken alone.
// It keeps the groups that stand in the middle.
func groupsOf(blots []blot, size image.Point) (groups [][]int32) {
	face := image.Rectangle{Max: size}.Inset(2)
	var free []int32
	for i, b := range blots {
		if b.box.In(face) && b.pixels >= 12 {
			free = append(free, int32(i))
		}
	}
	slices.SortStableFunc(free, func(a, b int32) int { return area(blots[a].box) - area(blots[b].box) })
	for len(free) > 0 {
		seed := blots[free[len(free)-1]]
		group, box := []int32{free[len(free)-1]}, seed.box
		free = free[:len(free)-1]
		rim := box.Dx()*4 > size.X*3 && box.Dy()*4 > size.Y*3
		for grown := !rim; grown; {
			before := len(group)
			free = slices.DeleteFunc(free, func(i int32) bool {
				b := blots[i]
				beside := b.box.Intersect(image.Rect(box.Min.X-box.Dy()*2/3, box.Min.Y, box.Max.X+box.Dy()*2/3, box.Max.Y))
				joins := b.bright == seed.bright && b.pixels*8 >= seed.pixels && beside.Dy()*2 >= b.box.Dy()
				if joins {
					group, box = append(group, i), box.Union(b.box)
				}
				return joins
			})
			grown = len(group) > before
		}
		off := box.Min.Add(box.Max).Sub(size)
		if box.Dy()*6 >= min(size.X, size.Y) && max(off.X, -off.X)*5 <= size.X*2 && max(off.Y, -off.Y)*5 <= size.Y*2 {
			groups = append(groups, group)
		}
	}
	return groups
}
