package eval

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"tci/planner"
)

// gesture is a type of action on a phone, by OmniGUI's numbers.
type gesture int

// The gestures that the code tells apart. gestureNames has all of them, in order.
const (
	noGesture   gesture = -1
	tap         gesture = 0
	doubleTap   gesture = 1
	longPress   gesture = 2
	firstSwipe  gesture = 3
	lastSwipe   gesture = 6
	typeText    gesture = 7
	lastGesture gesture = 11
)

var gestureNames = []string{
	"wait, doing nothing for now", "tap", "double tap", "long press", "swipe up", "swipe down", "swipe left", "swipe right",
	"type text", "back", "home", "the task is complete", "the task is impossible",
}

func (g gesture) known() bool    { return g >= noGesture && g <= lastGesture }
func (g gesture) hasPoint() bool { return g >= tap && g <= longPress }
func (g gesture) isSwipe() bool  { return g >= firstSwipe && g <= lastSwipe }

// touch is one action on a phone.
type touch struct {
	gesture gesture
	// X and Y run from 0 to 1000 across the screen.
	X, Y float64
	// From and To are a swipe's x and y on the same scale, or nil where they are not given.
	From, To []float64
	Text     string
}

// grid is the scale on which a model gives a point: from 0 to Width and Height.
type grid struct {
	Width  int  `json:"width"`
	Height int  `json:"height"`
	YFirst bool `json:"y_first,omitempty"`
}

// perMilleGrid is OmniGUI's own.
var perMilleGrid = grid{Width: 1000, Height: 1000}

// describe puts a touch in words, with its points on the grid.
func (g grid) describe(t touch) string {
	words := gestureNames[t.gesture-noGesture]
	place := func(x, y float64) string {
		x, y = x*float64(g.Width)/1000, y*float64(g.Height)/1000
		if g.YFirst {
			x, y = y, x
		}
		return fmt.Sprintf("[%.0f, %.0f]", x, y)
	}
	switch {
	case t.gesture.hasPoint():
		return words + " at " + place(t.X, t.Y)
	case t.From != nil && t.To != nil:
		return words + " from " + place(t.From[0], t.From[1]) + " to " + place(t.To[0], t.To[1])
	case t.From != nil:
		return words + " from " + place(t.From[0], t.From[1])
	case t.gesture == typeText:
		return fmt.Sprintf("%s %q", words, t.Text)
	}
	return words
}

// parseTouch reads a reply whose points are on the grid.
func (g grid) parseTouch(reply string) (t touch, err error) {
	var r struct {
		Type       json.Number `json:"action_type"`
		Coordinate []float64
		Start      []float64 `json:"start_coordinate"`
		End        []float64 `json:"end_coordinate"`
		Text       string
	}
	if err := planner.DecodeReply(reply, &r); err != nil {
		return t, err
	}
	number, err := r.Type.Int64()
	t.gesture, t.Text = gesture(number), r.Text
	if err != nil || !t.gesture.known() {
		return t, errors.New("action_type must be a whole number from -1 to 11")
	}
	if t.gesture == typeText && strings.TrimSpace(t.Text) == "" {
		return t, errors.New("typing needs its text")
	}
	if t.gesture.isSwipe() {
		t.From, t.To = g.perMille(r.Start), g.perMille(r.End)
	}
	if !t.gesture.hasPoint() {
		return t, nil
	}
	if len(r.Coordinate) != 2 {
		return t, errors.New("a tap or press needs a coordinate of two numbers")
	}
	at := g.perMille(r.Coordinate)
	if at == nil {
		return t, errors.New("the coordinate is outside the screen")
	}
	t.X, t.Y = at[0], at[1]
	return t, nil
}

// perMille converts a point of the grid to x and y from 0 to 1000. It returns nil for anything that is not a point on the screen.
func (g grid) perMille(point []float64) []float64 {
	if len(point) != 2 {
		return nil
	}
	x, y := point[0], point[1]
	if g.YFirst {
		x, y = y, x
	}
	x, y = x*1000/float64(g.Width), y*1000/float64(g.Height)
	if !(min(x, y) >= 0 && max(x, y) <= 1000) {
		return nil
	}
	return []float64{x, y}
}
