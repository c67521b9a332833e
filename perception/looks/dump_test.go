package looks

import ("fmt";"math";"strings";"tci/perception/internal/plane")

func dump(row string, s string, t *Thing, looks []Look, truth shot, got Sighting, sc *score) {
	for _, p := range Places {
		if p.close.met > 0.45 {
			b, w := p.box().Inset(-2), truth.Box.Rect().Inset(-2)
			o, x, y := p.to.Of(p.centre), p.to.Of(plane.Point{X: p.centre.X + 1, Y: p.centre.Y}), p.to.Of(plane.Point{X: p.centre.X, Y: p.centre.Y + 1})
			sc2 := p.to.Scale(p.centre)
			fmt.Println("DP", strings.ReplaceAll(fmt.Sprint(row, "/", s, "/", sc.frames), " ", "_"), truth.whole, truth.Box.Rect().Empty(), area(b.Intersect(w))/min(area(b), area(w)), p.around.seen, p.around.met, p.around.own, p.around.others, p.close.seen, p.close.met, p.close.own, p.close.others, p.close.share, p.plain, p.back, p.tone, p.evidence(), sc2, math.Hypot(x.X-o.X-y.Y+o.Y, x.Y-o.Y+y.X-o.X)/2/sc2, area(b.Intersect(truth.Picture.Rect))/area(b))
		}
	}
	Places = nil
	if !got.Found || truth.moving {
		return
	}
	for i, d := range Dist {
		if d > 0 {
			fmt.Printf("D\t%v\t%.2f\t%s\t%s\t%v\n", looks[i].State == truth.State, d, row, s, truth.Box.Rect().Size())
		}
	}
}
