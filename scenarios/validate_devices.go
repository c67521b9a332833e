package scenarios

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tci/core"
	"tci/core/yamlfile"
)

const maxCanvas = 4096

var (
	// Shapes, Icons and Furnishings are the names that a file may use.
	Shapes = []string{
		"rect", "round", "ellipse", "shade", "halo", "erase", "button", "round_button", "key", "led", "rocker", "lever",
		"knob", "slider", "segments", "lcd", "water", "steam", "flame", "fan", "ribbons", "cup", "paper", "screw",
	}
	Icons = []string{
		"power", "up", "down", "left", "right", "bell", "play", "pause", "play_pause", "stop",
		"plus", "minus", "fan", "lock", "drop", "bulb", "snow", "flame", "open", "close",
	}
	Furnishings = []string{"picture", "shelf", "window", "door", "cupboard", "plant", "clock", "noticeboard"}

	finishes = append([]string{"steel", "wood", "gloss", "grille"}, patterns...)
	gestures = []string{
		"press", "hold", "flip up", "flip down", "flip left", "flip right",
		"swipe up", "swipe down", "swipe left", "swipe right", "rotate clockwise", "rotate anticlockwise",
	}
)

func deviceNames(devices []Device) (names []string) {
	for _, d := range devices {
		if d.Name != "" {
			names = append(names, d.Name)
		}
	}
	return names
}

func (c *checker) device(index int) {
	d, key := c.Devices[index], yamlfile.Item("devices", index)
	c.OneOf(d.Wall, key+".wall", Walls)
	c.colour(d.Sides, key+".sides")
	c.Need(min(d.Size[0], d.Size[1], d.Size[2]) > 0, key+".size", "needs a width, height and depth above 0 metres")
	c.Need(within(0, 2, d.Shift[:]...), key+".shift", "needs two lengths of 0 to 2 metres")
	c.optional(d.With, key+".with", deviceNames(c.Devices[:index]))
	if d.Furnishing != "" {
		c.OneOf(d.Furnishing, key+".furnishing", Furnishings)
		c.Need(d.Face == nil && d.Photos == nil, key+".furnishing", "brings its own face; remove one of the two")
		return
	}
	c.Need(within(8, maxCanvas, d.Canvas[:]...), key+".canvas", "needs a width and height of 8 to %d pixels", maxCanvas)
	if d.Photos != nil {
		c.variable(screenVariable, key+".photos")
		for name := range d.Photos.Remember {
			c.variable(name, key+".photos.remember."+name)
		}
	}
	for i, e := range d.Face {
		key := yamlfile.Item(key+".face", i)
		inside := within(0, d.Canvas[0], e.Box[0], e.Box[2]) && within(0, d.Canvas[1], e.Box[1], e.Box[3])
		c.Need(inside && e.Box[0] < e.Box[2] && e.Box[1] < e.Box[3], key+".box", "must be x1, y1, x2, y2 inside the canvas of %v", d.Canvas)
		c.element(e, key)
		c.control(e, key)
	}
}

func (c *checker) element(e Element, key string) {
	c.condition(e.Condition, key)
	c.optional(e.Shape, key+".shape", Shapes)
	c.optional(e.Icon, key+".icon", Icons)
	c.optional(e.Finish, key+".finish", finishes)
	for name, value := range map[string]string{"fill": e.Fill, "border": e.Border, "fade": e.Fade, "ink": e.Ink, "light": e.Light} {
		c.colour(value, key+"."+name)
	}
	c.Need(e.TextSize >= 0 && e.TextSize <= 1000, key+".text_size", "must be 1 to 1000 pixels")
	c.text(e.Text, key+".text")
	c.text(e.Reads, key+".reads")
	c.values(e.Lit, key+".lit")
	c.values(e.Moving, key+".moving")
	canMove := e.Shape == "fan" || e.Shape == "ribbons"
	c.Need(e.Moving == nil || canMove, key+".moving", "goes only with the shapes fan and ribbons; use `when`")
	if e.Value != "" {
		c.scale(e.Scale, key)
	}
	if e.Move != nil {
		c.Need(e.Move.Value != "", key+".move", "needs `value`, the variable that it follows")
		c.scale(e.Move.Scale, key+".move")
		c.Need(within(-maxCanvas, maxCanvas, e.Move.By[:]...), key+".move.by", "must be within ±%d pixels", maxCanvas)
	}
}

func (c *checker) scale(s Scale, key string) {
	c.variable(s.Value, key+".value")
	if s.Values == nil {
		_, ranged := c.Ranges[s.Value]
		c.Need(ranged, key+".value", "has no positions; list them under `values`, or give %s a range under `ranges`", s.Value)
		return
	}
	c.Need(distinct(s.Values), key+".values", "needs two or more values, each once")
	start := c.State[s.Value]
	c.Need(slices.Contains(s.Values, start), key+".value",
		"starts as %s, which is not among the positions %v; list them under `values`", start, s.Values)
}

func (c *checker) control(e Element, key string) {
	c.Need(e.On == nil || e.Name != "", key, "is a control, so it needs a name")
	c.optional(string(e.Hazard), key+".hazard", core.Hazards())
	verbs := map[string]bool{}
	for gesture, rules := range e.On {
		c.OneOf(gesture, key+".on."+gesture, gestures)
		c.rules(rules, key+".on."+gesture, false)
		verb, _, _ := strings.Cut(gesture, " ")
		verbs[verb] = true
	}
	const shortest, longest = 100 * time.Millisecond, time.Minute
	for name, d := range map[string]time.Duration{"hold_for": e.HoldFor, "repeat": e.Repeat} {
		fits := verbs["hold"] && within(shortest, longest, d)
		c.Need(d == 0 || fits, key+"."+name, "must be %s to %s, and needs `hold` under `on`", shortest, longest)
	}
	c.Need(e.Detent == 0 || (e.Detent >= 1 && e.Detent <= 180), key+".detent", "must be 1 to 180 degrees")
	c.Need(e.Step == 0 || (verbs["swipe"] && e.Step >= 0.001), key+".step", "must be at least 0.001 metres, and needs a swipe under `on`")
}

// within reports whether all the values are from least to most.
func within[T cmp.Ordered](least, most T, values ...T) bool {
	return slices.Min(values) >= least && slices.Max(values) <= most
}
