package scenarios

import (
	"cmp"
	"image/color"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"time"

	"tci/core"
	"tci/internal/yamlfile"
)

const (
	maxCanvas   = 4096
	maxRoomSide = 100 // Metres.
	maxDevices  = 64
	minAfter    = 10 * time.Millisecond
)

var (
	// Walls are in the order of turning left.
	Walls    = []string{"north", "west", "south", "east"}
	shapes   = []string{"rect", "round", "ellipse", "shade", "halo", "erase"}
	gestures = []string{
		"press", "hold", "flip up", "flip down", "flip left", "flip right",
		"swipe up", "swipe down", "swipe left", "swipe right", "rotate clockwise", "rotate anticlockwise",
	}
	// Placeholder matches {variable} and {variable:format} in an element's text.
	Placeholder = regexp.MustCompile(`\{(\w+)(?::(clock|title))?\}`)
)

// Colour parses #rrggbb.
func Colour(text string) (color.RGBA, bool) {
	if len(text) != 7 || text[0] != '#' {
		return color.RGBA{}, false
	}
	rgb, err := strconv.ParseUint(text[1:], 16, 32)
	return color.RGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 255}, err == nil
}

type checker struct {
	yamlfile.Checker
	state map[string]string
}

func (c *checker) colour(value, key string) {
	_, ok := Colour(value)
	// Unquoted, a colour is a comment, and leaves the key with no value.
	c.Need(ok || !c.File.Has(key), key, `must be a colour in quotes, such as "#a0b0c0"`)
}

func (c *checker) variable(name, key string) {
	_, ok := c.state[name]
	c.Need(ok, key, "names %s, which is not under state; %s", name, yamlfile.Suggest(name, slices.Sorted(maps.Keys(c.state))))
}

func (c *checker) values(values Values, key string) {
	for name, allowed := range values {
		c.variable(name, key+"."+name)
		c.Need(len(allowed) > 0, key+"."+name, "has no value")
	}
}

func (c *checker) condition(condition Condition, key string) {
	c.values(condition.When, key+".when")
	c.values(condition.Unless, key+".unless")
}

func (c *checker) rules(rules []Rule, list string, timed bool) {
	for i, rule := range rules {
		key := yamlfile.Item(list, i)
		c.condition(rule.Condition, key)
		c.Need(rule.After == 0 || (timed && rule.After >= minAfter), key+".after", "must be at least %s, and belongs under the top-level rules", minAfter)
		for name := range rule.Set {
			c.variable(name, key+".set."+name)
		}
		for name := range rule.Add {
			c.variable(name, key+".add."+name)
			_, err := strconv.Atoi(c.state[name])
			c.Need(err == nil, key+".add."+name, "adds to a variable that does not start as a whole number")
		}
	}
}

func (s *Scenario) validate(file *yamlfile.File) error {
	c := &checker{Checker: yamlfile.Checker{File: file}, state: s.State}
	c.Need(s.Goal != "", "goal", "is empty; say what the robot should do")
	c.Need(len(s.Success) > 0, "success", "is empty; give the state in which the goal is achieved")
	c.values(s.Success, "success")
	for i, hazard := range s.Allow {
		c.OneOf(string(hazard), yamlfile.Item("allow", i), core.Hazards())
	}
	c.rules(s.Rules, "rules", true)
	for i, side := range s.Room.Size {
		c.Need(side >= 1 && side <= maxRoomSide, "room.size", "needs a width, depth and height of 1 to %d metres", maxRoomSide)
		c.Need(s.Robot.At[i] > 0 && s.Robot.At[i] < side, "robot.at", "needs an x, y and height inside the room")
	}
	c.colour(s.Room.Wall, "room.wall")
	c.colour(s.Room.Floor, "room.floor")
	for i, light := range s.Room.Light {
		key := yamlfile.Item("room.light", i)
		c.condition(light.Condition, key)
		c.Need(light.Level > 0 && light.Level <= 1, key+".level", "must be above 0 and at most 1")
	}
	c.Need(len(s.Devices) <= maxDevices, "devices", "has more than the limit of %d", maxDevices)
	for i, device := range s.Devices {
		c.device(device, yamlfile.Item("devices", i))
	}
	return c.Err
}

func (c *checker) device(d Device, key string) {
	c.OneOf(d.Wall, key+".wall", Walls)
	c.colour(d.Sides, key+".sides")
	c.Need(min(d.Size[0], d.Size[1], d.Size[2]) > 0, key+".size", "needs a width, height and depth above 0 metres")
	c.Need(min(d.Canvas[0], d.Canvas[1]) >= 8 && max(d.Canvas[0], d.Canvas[1]) <= maxCanvas, key+".canvas", "needs a width and height of 8 to %d pixels", maxCanvas)
	if d.Photos != nil {
		c.variable(screenVariable, key+".photos")
		for name := range d.Photos.Remember {
			c.variable(name, key+".photos.remember."+name)
		}
	}
	for i, e := range d.Face {
		key := yamlfile.Item(key+".face", i)
		c.condition(e.Condition, key)
		c.Need(0 <= e.Box[0] && e.Box[0] < e.Box[2] && e.Box[2] <= d.Canvas[0] && 0 <= e.Box[1] && e.Box[1] < e.Box[3] && e.Box[3] <= d.Canvas[1],
			key+".box", "must be x1, y1, x2, y2 inside the canvas of %v", d.Canvas)
		c.OneOf(cmp.Or(e.Shape, "rect"), key+".shape", shapes)
		c.colour(e.Fill, key+".fill")
		c.colour(e.Border, key+".border")
		c.colour(e.Ink, key+".ink")
		c.Need(e.TextSize >= 0 && e.TextSize <= 1000, key+".text_size", "must be 1 to 1000 pixels")
		for _, match := range Placeholder.FindAllStringSubmatch(e.Text, -1) {
			c.variable(match[1], key+".text")
		}
		c.Need(e.On == nil || e.Name != "", key, "is a control, so it needs a name")
		for gesture, rules := range e.On {
			c.OneOf(gesture, key+".on."+gesture, gestures)
			c.rules(rules, key+".on."+gesture, false)
		}
	}
}
