package recognise

import (
	"fmt"
	"image"
	"image/color"
	"os"

	"gocv.io/x/gocv"
	"tci/perception/internal/change"
)

func debugf(f string, a ...any) {
	if os.Getenv("DBG") != "" {
		fmt.Printf(f+"\n", a...)
	}
}

var dumped int

func dump(pair change.Pair, changed *gocv.Mat, face image.Rectangle, n int) {
	if os.Getenv("DUMP") == "" {
		return
	}
	s := pair.Scope
	c, out := s.New(), s.New()
	gocv.CvtColor(*changed, c, gocv.ColorGrayToBGR)
	gocv.ConvertScaleAbs(*c, c, 30, 0)
	gocv.Rectangle(c, face, color.RGBA{G: 255}, 1)
	gocv.Hconcat(*pair.Before, *pair.After, out)
	gocv.Hconcat(*out, *c, out)
	dumped++
	fmt.Println("dump", dumped, "entry", n)
	gocv.IMWrite(fmt.Sprintf("%s/%d.png", os.Getenv("DUMP"), dumped), *out)
}
