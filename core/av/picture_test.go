package av

import (
	"image"
	"math/rand/v2"
	"testing"
)

func TestPictureOfAgreesWithTheScaler(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	whole := image.NewRGBA(image.Rect(0, 0, 100, 60))
	for i := range whole.Pix {
		whole.Pix[i] = byte(r.IntN(256))
	}
	for _, part := range []image.Rectangle{whole.Rect, image.Rect(3, 5, 73, 25), image.Rect(0, 0, 33, 17)} {
		var planes [2][3]Plane
		for i, convert := range []func(*image.RGBA) (*Picture, error){PictureOf, scaledPictureOf} {
			picture, err := convert(whole.SubImage(part).(*image.RGBA))
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(picture.Close)
			planes[i] = picture.Planes()
		}
		for channel, got := range planes[0] {
			want, worst := planes[1][channel], 0
			for y := range want.Size.Y {
				for x := range want.Size.X {
					miss := int(got.Pix[y*got.Stride+x]) - int(want.Pix[y*want.Stride+x])
					worst = max(worst, miss, -miss)
				}
			}
			if worst > 1 {
				t.Errorf("plane %d of %v is out by %d levels", channel, part, worst)
			}
		}
	}
}
