package looks

import (
	"fmt"
	"image"
	"math/rand/v2"
	"testing"

	"tci/internal/testkit"
)

// BenchmarkSweepOfSmallPrint stores one state, and shows it and its nearest neighbours ever smaller.
func BenchmarkSweepOfSmallPrint(t *testing.B) {
	all, dice := scores{}, rand.New(rand.NewPCG(*seed, 0))
	for _, c := range []struct {
		name   string
		box    image.Rectangle
		panels []panel
	}{
		{"led", display, []panel{{text: "020"}, {text: "028"}, {text: "030"}}},
		{"lcd", display, []panel{{text: "028", lcd: true}, {text: "020", lcd: true}, {text: "029", lcd: true}}},
		{"lamp", key(1), []panel{{}, {lit: [3]bool{1: true}}, {lit: [3]bool{true, true}}}},
	} {
		var pictures []*image.RGBA
		for _, p := range c.panels {
			pictures = append(pictures, p.draw())
		}
		for _, zoom := range []float64{0.1, 0.15, 0.22, 0.33, 0.5, 1} {
			for range 4 {
				looks := []Look{film(dice, pictures[0], c.box, zoom, "0").Look}
				thing := testkit.Must(New(looks))
				for _, i := range []int{0, 0, 1, 2} {
					truth, row := film(dice, pictures[i], c.box, zoom*(1-0.3*float64(dice.IntN(2))), fmt.Sprint(i)), fmt.Sprintf("%s x%.2f", c.name, zoom)
					all.try(t, row, row, thing, looks, truth)
				}
			}
		}
	}
	fmt.Println(all)
}
