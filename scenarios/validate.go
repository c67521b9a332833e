package scenarios

import (
	"image/color"
	"maps"
	"math"
	"slices"
	"strconv"

	"tci/core"
	"tci/core/yamlfile"
)

const (
	maxRoomSide = 100 // Metres.
	maxDevices  = 64
	// MaxNumber bounds every number in the state, either way.
	MaxNumber = 1_000_000_000
)

var (
	// Walls are in the order of turning left.
	Walls      = []string{"north", "west", "south", "east"}
	patterns   = []string{"tiles", "bricks", "planks", "stripes"}
	faultKinds = []string{FaultMiss, FaultDouble, FaultSlip, FaultDead, FaultPerson, FaultBeep, FaultNote}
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
	*Scenario
}

func (c *checker) colour(value, key string) {
	_, ok := Colour(value)
	// Unquoted, a colour is a comment, and leaves the key with no value.
	c.Need(ok || !c.File.Has(key), key, `must be a colour in quotes, such as "#a0b0c0"`)
}

// optional requires a value to be among the choices, unless it is empty.
func (c *checker) optional(value, key string, choices []string) {
	if value != "" && !slices.Contains(choices, value) {
		c.Need(len(choices) > 0, key, "is %q, but there is nothing of that kind to name; remove it", value)
		c.OneOf(value, key, choices)
	}
}

func (c *checker) variable(name, key string) {
	if _, ok := c.State[name]; !ok {
		c.Need(false, key, "names %s, which is not under state; %s", name, yamlfile.Suggest(name, slices.Sorted(maps.Keys(c.State))))
	}
}

func (c *checker) number(name, key string) {
	c.variable(name, key)
	_, err := strconv.Atoi(c.State[name])
	c.Need(err == nil, key, "needs %s to start as a whole number; give it one under state", name)
}

func (s *Scenario) validate(file *yamlfile.File) error {
	c := &checker{yamlfile.Checker{File: file}, s}
	c.Need(s.Goal != "", "goal", "is empty; say what the robot should do")
	c.Need(len(s.Success) > 0, "success", "is empty; give the state in which the goal is achieved")
	c.values(s.Success, "success")
	for i, hazard := range s.Allow {
		c.OneOf(string(hazard), yamlfile.Item("allow", i), core.Hazards())
	}
	c.starts()
	c.rules(s.Rules, "rules", true)
	c.room()
	c.Need(len(s.Devices) <= maxDevices, "devices", "has more than the limit of %d", maxDevices)
	for i := range s.Devices {
		c.device(i)
	}
	for i, help := range s.Help {
		key := yamlfile.Item("help", i)
		c.rule(help.Rule, key, false)
		c.Need(len(core.Words(help.Request)) > 0, key+".request", "is empty; give the words that the person is asked")
	}
	for i, fault := range s.Faults {
		c.fault(fault, yamlfile.Item("faults", i))
	}
	return c.Err
}

func (c *checker) starts() {
	for i, start := range c.Starts {
		for name := range start {
			c.variable(name, yamlfile.Item("starts", i)+"."+name)
		}
	}
	for name, r := range c.Ranges {
		c.number(name, "ranges."+name)
		key := "ranges." + name
		c.Need(-MaxNumber <= r.Min && r.Min < r.Max && r.Max <= MaxNumber, key, "needs a min below its max, both within ±%d", MaxNumber)
		for _, start := range append([]map[string]string{c.State}, c.Starts...) {
			n, err := strconv.Atoi(start[name])
			c.Need(start[name] == "" || (err == nil && r.Min <= n && n <= r.Max), key, "leaves out the start value %s; widen it", start[name])
		}
	}
}

func (c *checker) room() {
	for i, side := range c.Room.Size {
		c.Need(side >= 1 && side <= maxRoomSide, "room.size", "needs a width, depth and height of 1 to %d metres", maxRoomSide)
		c.Need(c.Robot.At[i] > 0 && c.Robot.At[i] < side, "robot.at", "needs an x, y and height inside the room")
	}
	c.Need(math.Abs(c.Robot.Tilt) <= 80, "robot.tilt", "must be -80 to 80 degrees")
	c.colour(c.Room.Wall, "room.wall")
	c.colour(c.Room.Floor, "room.floor")
	c.optional(c.Room.Pattern, "room.pattern", patterns)
	c.optional(c.Room.FloorPattern, "room.floor_pattern", patterns)
	for i, light := range c.Room.Light {
		key := yamlfile.Item("room.light", i)
		c.condition(light.Condition, key)
		c.Need(light.Level > 0 && light.Level <= 1, key+".level", "must be above 0 and at most 1")
	}
}

func (c *checker) fault(f Fault, key string) {
	c.OneOf(f.Kind, key+".kind", faultKinds)
	c.Need(c.File.Has(key+".chance") && f.Chance >= 0 && f.Chance <= 1, key+".chance", "must be 0 to 1, such as 0.2")
	c.Need(f.Contacts >= 0, key+".contacts", "must be 0 or more")
	c.rule(f.Rule, key, true)
	// The buttons of a photographed device are not known yet.
	if !slices.ContainsFunc(c.Devices, func(d Device) bool { return d.Photos != nil }) {
		c.optional(f.Control, key+".control", c.Controls())
	}
	c.optional(f.Device, key+".device", deviceNames(c.Devices))
	timed, changes := f.Kind == FaultPerson || f.Kind == FaultBeep, f.Kind == FaultPerson || f.Kind == FaultNote
	c.Need(timed || f.After == 0, key+".after", "goes only with the kinds person and beep; remove it")
	c.Need(timed || f.Beep == nil, key+".beep", "goes only with the kinds person and beep; remove it")
	c.Need(!changes || f.changes(), key, "changes nothing; add `set`")
	c.Need(changes || !f.changes(), key, "changes the state, which only the kinds person and note do")
}
