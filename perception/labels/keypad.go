package labels

import (
	"image"
	"slices"

	"tci/core"
	"tci/internal/pix"
)

// completeKeypad reads the places that the rows and columns of bare numbers call for.
// The detector misses many a lone digit, and a flush key has no outline to go by.
func (p *page) completeKeypad() error {
	const mostTries = 20
	var numbers, tried []image.Rectangle
	bare := false
	for _, label := range p.labels {
		if isShort(label) && isNumber(label.Text) && label.Confidence > 0.95 {
			height := label.Box.Rect().Dy()
			numbers = append(numbers, image.Rect(-height*9/20, -height/2, height*9/20, height/2).Add(centre(label.Box.Rect())))
			bare = bare || (label.Outline == core.Box{} && len(label.Text) == 1)
		}
	}
	for i := 0; bare && i < len(numbers); i++ {
		for _, step := range stepsFrom(numbers[i], numbers) {
			place := numbers[i].Add(step)
			holds := func(other image.Rectangle) bool { return centre(place).In(middle(other, 0.6, 0.6)) }
			if len(tried) == mostTries || !place.In(p.picture.Rect) || slices.ContainsFunc(tried, holds) || isBlank(p.picture, place) ||
				slices.ContainsFunc(p.labels, func(label core.Label) bool {
					return label.Confidence > 0.95 && area(extentOf(label).Intersect(place))*4 > area(place)
				}) {
				continue
			}
			tried = append(tried, place)
			digit, err := p.recognise(pix.Crop(p.picture, place.Inset(-place.Dy()/8)))
			if err != nil {
				return err
			}
			known := slices.ContainsFunc(p.labels, func(label core.Label) bool { return label.Text == digit.Text })
			if digit.Box = core.BoxOf(place); len(digit.Text) == 1 && isNumber(digit.Text) && digit.Confidence >= sure && !known {
				p.labels, numbers = append(p.labels, digit), append(numbers, place)
			}
		}
	}
	return nil
}
