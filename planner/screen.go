package planner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"tci/planner/lmm"
)

// Gesture is a type of action on a phone, by OmniGUI's numbers.
type Gesture int

// The gestures that take a parameter, and the first and last.
const (
	NoGesture Gesture = -1
	Tap       Gesture = 0
	DoubleTap Gesture = 1
	LongPress Gesture = 2
	Input     Gesture = 7

	firstSwipe, lastSwipe Gesture = 3, 6

	lastGesture Gesture = 11
)

var gestureNames = []string{
	"wait, doing nothing for now", "tap", "double tap", "long press", "swipe up", "swipe down", "swipe left", "swipe right",
	"type text", "back", "home", "the task is complete", "the task is impossible",
}

// Known reports whether the number is a gesture's.
func (g Gesture) Known() bool { return g >= NoGesture && g <= lastGesture }

// Aimed reports whether the gesture has a point.
func (g Gesture) Aimed() bool { return g >= Tap && g <= LongPress }

// Swipes reports whether the gesture has a start and an end.
func (g Gesture) Swipes() bool { return g >= firstSwipe && g <= lastSwipe }

// Touch is one action on a phone.
type Touch struct {
	Gesture Gesture
	// X and Y run from 0 to 1000 across the screen.
	X, Y float64
	// From and To are a swipe's x and y on the same scale, or nil where they are not given.
	From, To []float64
	Text     string
}

// Grid is how a model gives a point: from 0 to Width and Height.
type Grid struct {
	Width  int  `json:"width"`
	Height int  `json:"height"`
	YFirst bool `json:"y_first,omitempty"`
}

// PerMille is OmniGUI's own grid.
func PerMille() Grid { return Grid{Width: 1000, Height: 1000} }

// Describe words a touch in the grid's terms.
func (g Grid) Describe(t Touch) string {
	words := gestureNames[t.Gesture-NoGesture]
	place := func(x, y float64) string {
		if x, y = x*float64(g.Width)/1000, y*float64(g.Height)/1000; g.YFirst {
			x, y = y, x
		}
		return fmt.Sprintf("[%.0f, %.0f]", x, y)
	}
	switch {
	case t.Gesture.Aimed():
		return words + " at " + place(t.X, t.Y)
	case t.From != nil && t.To != nil:
		return words + " from " + place(t.From[0], t.From[1]) + " to " + place(t.To[0], t.To[1])
	case t.From != nil:
		return words + " from " + place(t.From[0], t.From[1])
	case t.Gesture == Input:
		return fmt.Sprintf("%s %q", words, t.Text)
	}
	return words
}

// ParseTouch takes a reply whose point is on the grid.
func (g Grid) ParseTouch(reply string) (t Touch, err error) {
	var r struct {
		Type       json.Number `json:"action_type"`
		Coordinate []float64
		Start      []float64 `json:"start_coordinate"`
		End        []float64 `json:"end_coordinate"`
		Text       string
	}
	if err := decode(reply, &r); err != nil {
		return t, err
	}
	number, err := r.Type.Int64()
	if t.Gesture, t.Text = Gesture(number), r.Text; err != nil || !t.Gesture.Known() {
		return t, errors.New("action_type must be a whole number from -1 to 11")
	}
	if t.Gesture == Input && strings.TrimSpace(t.Text) == "" {
		return t, errors.New("typing needs its text")
	}
	if t.Gesture.Swipes() {
		t.From, t.To = g.perMille(r.Start), g.perMille(r.End)
	}
	if !t.Gesture.Aimed() {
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

// perMille returns x and y from 0 to 1000, or nil for what is no point on the screen.
func (g Grid) perMille(point []float64) []float64 {
	if len(point) != 2 {
		return nil
	}
	x, y := point[0], point[1]
	if g.YFirst {
		x, y = y, x
	}
	if x, y = x*1000/float64(g.Width), y*1000/float64(g.Height); !(min(x, y) >= 0 && max(x, y) <= 1000) {
		return nil
	}
	return []float64{x, y}
}

// Screen asks for the next action on a phone. Its last exhibit is the screen now.
type Screen struct {
	Prompt
	Goal    string
	Earlier []Touch
	Grid    Grid
	// Sound is the step's, as WAV. For a model that cannot hear, Heard says what is in it.
	Sound []byte
	Heard string
}

// Ask returns the model's last reply as it came, for the grid's ParseTouch.
func (s Screen) Ask(ctx context.Context, model *lmm.Model) (string, error) {
	lines := []string{"You operate a phone. Choose its one next action.", s.exhibits(), fmt.Sprintf("Task: %q", s.Goal), "Actions so far:"}
	for i, touch := range s.Earlier {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, s.Grid.Describe(touch)))
	}
	add := func(wanted bool, format string, args ...any) {
		if wanted {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	add(len(s.Earlier) == 0, "None.")
	add(s.Sound != nil, "The sound is what the phone played since the last action.")
	add(s.Heard != "", "A detector of beeps and chimes, which cannot follow speech, heard since the last action: %s.", s.Heard)
	add(s.Reading != "", "A reader who does not know the task says of the screen now: %q", s.Reading)
	lines = append(lines, "", "action_type is one of these. A swipe's direction is the finger's.")
	types := &schema{Type: "integer"}
	for i, name := range gestureNames {
		lines, types.Enum = append(lines, fmt.Sprintf("%d: %s", i+int(NoGesture), name)), append(types.Enum, i+int(NoGesture))
	}
	order := map[bool]string{false: "[x, y]", true: "[y, x]"}[s.Grid.YFirst]
	add(true, "For a tap or press, coordinate is %s on the screen now, with x from 0 at the left to %d and y from 0 at the top to %d.", order, s.Grid.Width, s.Grid.Height)
	add(true, "For a swipe, start_coordinate and end_coordinate are where the finger lands and lifts. A coordinate that is not needed is [0, 0]. text is what to type, or empty.")
	point := func() *schema { return list(&schema{Type: "integer"}, 2, 2) }
	fields := []property{{"action_type", types}, {"coordinate", point()}, {"start_coordinate", point()}, {"end_coordinate", point()}, {"text", text(200)}}
	request := lmm.Request{Kind: "screen", Prompt: strings.Join(lines, "\n"), Sound: s.Sound}
	form := fmt.Sprintf(`"action_type": N, "coordinate": %s, "start_coordinate": %[1]s, "end_coordinate": %[1]s, "text": "..."`, order)
	return s.ask(ctx, model, request, form, fields, func(reply string) error {
		_, fault := s.Grid.ParseTouch(reply)
		return fault
	})
}
