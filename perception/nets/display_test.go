package nets

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tci/core/pix"
)

var (
	red, black, pale = color.RGBA{255, 30, 20, 255}, color.RGBA{20, 20, 20, 255}, color.RGBA{170, 180, 160, 255}

	segments = map[rune]string{
		'0': "abcdef", '1': "bc", '2': "abdeg", '3': "abcdg", '4': "bcfg", '5': "acdfg", '6': "acdefg", '7': "abc", '8': "abcdefg",
		'9': "abcdfg", '-': "g", 'A': "abcefg", 'b': "cdefg", 'C': "adef", 'c': "deg", 'd': "bcdeg", 'E': "adefg", 'F': "aefg",
		'H': "bcefg", 'h': "cefg", 'L': "def", 'n': "ceg", 'o': "cdeg", 'P': "abefg", 'r': "eg", 't': "defg", 'U': "bcdef", 'u': "cde",
		'y': "bcdfg", 'O': "abcdef", '.': "p", ':': "qr",
	}
	// Each segment's place in a cell that is 100 high. A point or a colon lies before its cell.
	segmentBoxes = map[rune]image.Rectangle{
		'a': image.Rect(11, 0, 47, 12), 'b': image.Rect(46, 8, 58, 47), 'c': image.Rect(46, 53, 58, 92), 'd': image.Rect(11, 88, 47, 100),
		'e': image.Rect(0, 53, 12, 92), 'f': image.Rect(0, 8, 12, 47), 'g': image.Rect(11, 44, 47, 56),
		'p': image.Rect(-22, 87, -9, 100), 'q': image.Rect(-22, 24, -9, 37), 'r': image.Rect(-22, 64, -9, 77),
	}
)

// plain draws a text square on, with digits of a height in pixels.
func plain(text string, height int, ink, ground color.RGBA) (*image.RGBA, image.Rectangle) {
	cells := len(text) - strings.Count(text, ".") - strings.Count(text, ":")
	picture, at := image.NewRGBA(image.Rect(0, 0, 90*cells+120, 220)), image.Pt(70, 60)
	draw.Draw(picture, picture.Rect, image.NewUniform(ground), image.Point{}, draw.Src)
	for _, character := range text {
		for _, segment := range segments[character] {
			draw.Draw(picture, segmentBoxes[segment].Add(at), image.NewUniform(ink), image.Point{}, draw.Src)
		}
		if character != '.' && character != ':' {
			at.X += 90
		}
	}
	picture = pix.Resize(picture, pix.Scaled(picture.Rect.Size(), float64(height)/100))
	return picture, picture.Rect.Inset(height * 2 / 5)
}

func TestCharacters(t *testing.T) {
	for _, text := range []string{"01234", "56789", "AbCd", "EFHL", "End", "Err", "door", "OFF", "-1.5", "88:88", "23.", "0.7", "---", "1"} {
		for _, inks := range [][2]color.RGBA{{red, black}, {black, pale}} {
			if got := Embedded().ReadDisplay(plain(text, 30, inks[0], inks[1])); got.Text != strings.TrimSuffix(text, ".") || !got.Sure {
				t.Errorf("%q in %v reads %q at %.2f", text, inks[0], got.Text, got.Probability)
			}
		}
	}
}

func TestSizes(t *testing.T) {
	for _, height := range []int{12, 400} {
		if got := Embedded().ReadDisplay(plain("4.7", height, red, black)); got.Text != "4.7" || !got.Sure {
			t.Errorf("at %v px it reads %q at %.2f", height, got.Text, got.Probability)
		}
	}
}

func TestGhostsAreNoReading(t *testing.T) {
	if got := Embedded().ReadDisplay(plain("888", 30, color.RGBA{165, 170, 170, 255}, color.RGBA{70, 70, 70, 255})); got.Sure {
		t.Errorf("it reads %q at %.2f", got.Text, got.Probability)
	}
}

func TestOutOfView(t *testing.T) {
	picture, box := plain("25", 30, red, black)
	for _, hidden := range []int{0, 1} {
		draw.Draw(picture, image.Rect(box.Max.X-hidden, 0, picture.Rect.Dx(), picture.Rect.Dy()), image.Transparent, image.Point{}, draw.Src)
		if got := Embedded().ReadDisplay(picture, box); got.Sure != (hidden == 0) {
			t.Errorf("with %d columns out of view, it reads %+v", hidden, got)
		}
	}
}

func TestASecondOpinionSettlesDigitsButNotSignsOrPoints(t *testing.T) {
	for _, c := range []struct {
		candidates map[string]float64
		seen, want string
	}{
		{map[string]float64{"18.5": 0.5, "10.5": 0.4}, "105 kg", "10.5"},
		{map[string]float64{"18.5": 0.5, "10.5": 0.4}, "77", ""},
		{map[string]float64{"18.5": 0.5, "185": 0.5}, "185", ""},
		{map[string]float64{"18.5": 0.7, "185": 0.3}, "18,5", "18.5"},
		{map[string]float64{"-18": 0.4, "18": 0.6}, "18", ""},
		{map[string]float64{"-18": 0.7, "18": 0.3}, "-18", "-18"},
		{map[string]float64{"18.5": 0.99, "185": 0.005}, "185", "18.5"},
		{map[string]float64{"18": 0.92, "16": 0.07}, "16", ""},
		{map[string]float64{"18": 0.001}, "18", ""},
		{map[string]float64{"End": 0.95}, "End", "End"},
	} {
		got := bestLine(c.candidates, 0.9).WithSecondOpinion(c.seen, 0.95)
		if got.Sure != (c.want != "") || (got.Sure && got.Text != c.want) {
			t.Errorf("%v with %q gives %+v, and not %q", c.candidates, c.seen, got, c.want)
		}
	}
	if got := bestLine(map[string]float64{"18": 0.5, "10": 0.4}, 0.9).WithSecondOpinion("10", 0.3); got.Sure {
		t.Errorf("an unsure opinion gives %+v", got)
	}
}

func TestBeamSearchSumsEveryAlignment(t *testing.T) {
	classes := []string{"", "1", "."}
	rapid.Check(t, func(t *rapid.T) {
		// Four columns of three classes give fewer texts than the beam holds.
		columns := make([][]float64, 4)
		for i := range columns {
			columns[i] = softmax(rapid.SliceOfN(rapid.Float32Range(-2, 2), 3, 3).Draw(t, "scores"), 3, 1)
		}
		want := map[string]float64{}
		for path := range 81 {
			text, probability, previous := "", 1.0, 0
			for _, column := range columns {
				if path%3 != previous {
					text += classes[path%3]
				}
				probability, previous, path = probability*column[path%3], path%3, path/3
			}
			want[text] += probability
		}
		got := beamSearch(columns, classes)
		for text, probability := range want {
			if math.Abs(got[text]-probability) > 1e-9 {
				t.Fatalf("%q has %v, and not %v", text, got[text], probability)
			}
		}
	})
}
