package nets

import (
	"image"
	"math"
	"slices"
	"sync"

	"gocv.io/x/gocv"

	"tci/core/pix"
)

type network struct {
	role role
	description
	file []byte

	mu sync.Mutex
	// nets has an instance for each of the latest shapes of input, since OpenCV takes as long to change shape as to run.
	nets map[shape]*gocv.Net
}

const keptShapes = 4

// run gives the network one picture. standardise adds the three further planes that the key and display readers take.
func (n *network) run(picture *image.RGBA, standardise bool) []float32 {
	input := shape{1, 3, picture.Rect.Dy(), picture.Rect.Dx()}
	if standardise {
		input[1] = 6
	}
	var s pix.Scope
	defer s.Close()
	blob := s.Own(gocv.NewMatWithSizes(input[:], gocv.MatTypeCV32F))
	values, _ := blob.DataPtrFloat32() // It is of floats, and continuous.
	fillPlanes(values, picture, standardise)

	n.mu.Lock()
	defer n.mu.Unlock()
	net := n.instance(input)
	net.SetInput(*blob, "")
	output, _ := s.Own(net.Forward("")).DataPtrFloat32()
	return slices.Clone(output)
}

func (n *network) instance(input shape) *gocv.Net {
	if net := n.nets[input]; net != nil {
		return net
	}
	if n.nets == nil {
		n.nets = map[shape]*gocv.Net{}
	}
	if len(n.nets) == keptShapes {
		for other, net := range n.nets {
			delete(n.nets, other)
			n.nets[input] = net
			return net
		}
	}
	net, _ := gocv.ReadNetFromONNXBytes(n.file) // Its only error is for an empty file.
	n.nets[input] = &net
	return &net
}

// fillPlanes writes red, green and blue from -2 to 2. The standardised planes have a mean of 0 and a spread of nearly
// 1, to bring out faint print.
func fillPlanes(planes []float32, picture *image.RGBA, standardise bool) {
	area := len(picture.Pix) / 4
	for c := range 3 {
		for i := range area {
			planes[c*area+i] = (float32(picture.Pix[4*i+c]) - 127.5) / 64
		}
	}
	if !standardise {
		return
	}
	var squares float64
	for c := range 3 {
		var sum float32
		for _, value := range planes[c*area:][:area] {
			sum += value
		}
		for i, value := range planes[c*area:][:area] {
			centred := value - sum/float32(area)
			planes[(3+c)*area+i] = centred
			squares += float64(centred * centred)
		}
	}
	spread := float32(math.Sqrt(squares/float64(3*area))) + 4.0/64
	for i := 3 * area; i < 6*area; i++ {
		planes[i] /= spread
	}
}

// cut scales a box of the picture to a size. The picture's edge is repeated where the box passes it. The box must not be empty.
func cut(picture *image.RGBA, box image.Rectangle, size image.Point) *image.RGBA {
	bounds, part := picture.Rect, image.NewRGBA(image.Rectangle{Max: box.Size()})
	inside := box.Intersect(bounds)
	for y := range box.Dy() {
		source := picture.Pix[picture.PixOffset(inside.Min.X, min(max(box.Min.Y+y, inside.Min.Y), inside.Max.Y-1)):][:4*inside.Dx()]
		row, left := part.Pix[y*part.Stride:][:part.Stride], 4*(inside.Min.X-box.Min.X)
		copy(row[left:], source)
		for x := 0; x < left; x += 4 {
			copy(row[x:], source[:4])
		}
		for x := left + len(source); x < len(row); x += 4 {
			copy(row[x:], source[len(source)-4:])
		}
	}
	method := gocv.InterpolationLinear
	if size.X <= box.Dx() && size.Y <= box.Dy() {
		method = gocv.InterpolationArea
	}
	var s pix.Scope
	defer s.Close()
	scaled := s.New()
	gocv.Resize(*s.View(part), scaled, size, 0, 0, method)
	return pix.Image(scaled)
}

// around returns the rectangle of a width and a height about a centre.
func around(x, y, width, height float64) image.Rectangle {
	round := func(v float64) int { return int(math.Floor(v + 0.5)) }
	return image.Rect(round(x-width/2), round(y-height/2), round(x+width/2), round(y+height/2))
}

func centre(r image.Rectangle) (x, y float64) {
	return float64(r.Min.X+r.Max.X) / 2, float64(r.Min.Y+r.Max.Y) / 2
}

func sigmoid(score float32) float64 { return 1 / (1 + math.Exp(-float64(score))) }

// softmax gives the probabilities of count scores that lie stride apart.
func softmax(scores []float32, count, stride int) []float64 {
	probabilities := make([]float64, count)
	for i := range probabilities {
		probabilities[i] = float64(scores[i*stride])
	}
	top, sum := slices.Max(probabilities), 0.0
	for i, score := range probabilities {
		probabilities[i] = math.Exp(score - top)
		sum += probabilities[i]
	}
	for i := range probabilities {
		probabilities[i] /= sum
	}
	return probabilities
}

func likeliest(probabilities []float64) int {
	return max(0, slices.Index(probabilities, slices.Max(probabilities)))
}
