package actuation

import (
	"fmt"
	"math"
	"slices"
	"time"

	"tci/core"
)

// Limits are the user's. Where the robot declares a lower limit, the robot's limit holds.
type Limits struct {
	// MaxFrameAge is from a frame's capture to the start of its command.
	MaxFrameAge time.Duration
	// Force is the most that a UI command may use, in newtons.
	Force float64
	// MaxTravel is the longest back_up or strafe, in metres.
	MaxTravel float64
	// MaxPresses is the highest count of one press.
	MaxPresses int
	// MaxHold is the longest hold.
	MaxHold time.Duration
	// MaxPerMinute is the most UI commands in any minute.
	MaxPerMinute int

	// For each of the rest, zero means no limit.

	// Speed in metres a second, and Spin in degrees a second, are the most that a move may use.
	Speed, Spin float64
	// MaxApproach is the longest approach, in metres.
	MaxApproach float64
	// MaxSteps is the most UI commands that touch something, and MaxTime how long after Connect anything may start.
	MaxSteps int
	MaxTime  time.Duration

	// Allow lets hazards through, and single controls by their names. Forbid has the names of more controls to refuse.
	Allow  []core.Hazard
	Forbid []string
}

// No control needs more than these.
const (
	maxTurn    = 180 // Degrees, of the base or the head.
	maxTilt    = 90
	maxRotate  = 720
	maxDetents = 60
	maxSwipe   = 0.3 // Metres.
)

// needsFrame is false for what is safe when blind: pulling the arm back, noting a pose, and asking about a place.
func needsFrame(verb core.Verb) bool {
	return verb != core.Retract && verb != core.Mark && verb != core.HasPlace
}

func refuse(rule, format string, args ...any) *core.RefusedError {
	return &core.RefusedError{Rule: rule, Reason: fmt.Sprintf(format, args...)}
}

// Check returns why Do would refuse a command now, or nil. It tests arming
// late, so that a dry run shows the other refusals.
func (g *Gate) Check(c core.Command) *core.RefusedError {
	limits, now := g.options.Limits, g.options.Clock.Now()
	g.recent = slices.DeleteFunc(g.recent, func(sent time.Time) bool { return now.Sub(sent) >= time.Minute })
	age := now.Sub(c.Seen)
	switch beyond := g.beyondLimits(c); {
	case !g.robot.Can(c.Verb):
		return refuse(core.RuleVocabulary, "the robot does not offer %s", c.Verb)
	case beyond != "":
		return refuse(core.RuleRange, "%s is outside its limit of %s", c.Action, beyond)
	case c.Verb.Aimed() && (c.Aim == nil || !(core.Box{0, 0, c.Aim.Size[0], c.Aim.Size[1]}).Contains(c.Aim.Pixel)):
		return refuse(core.RuleRange, "%s has no aim point inside the image", c.Action)
	case limits.forbidden(c, g.dialled) != nil:
		return limits.forbidden(c, g.dialled)
	case c.Verb.UI() && g.outOfReach(c):
		return refuse(core.RuleReach, "the robot located %q out of its reach", c.Target)
	case needsFrame(c.Verb) && limits.MaxTime > 0 && now.Sub(g.began) > limits.MaxTime:
		return refuse(core.RuleBudget, "the run has used its limits.max_time of %s", limits.MaxTime)
	case c.Verb.UI() && limits.MaxSteps > 0 && g.steps >= limits.MaxSteps:
		return refuse(core.RuleBudget, "the run has operated %d controls, which is limits.max_steps", g.steps)
	case needsFrame(c.Verb) && (age > limits.MaxFrameAge || age < 0):
		return refuse(core.RuleFrameAge, "the newest frame is %s old, and limits.max_frame_age is %s",
			age.Round(time.Millisecond), limits.MaxFrameAge)
	case needsFrame(c.Verb) && !c.Seen.After(g.moved):
		return refuse(core.RuleFrameAge, "the frame was captured before the last motion ended")
	case c.Verb.UI() && len(g.recent) >= limits.MaxPerMinute:
		return refuse(core.RuleRate, "%d controls were operated in the last minute, which is the limit", len(g.recent))
	case !g.armed.Load():
		return refuse(core.RuleArmed, "not armed")
	case c.Verb.UI() && g.options.Confirm && !c.Confirmed:
		return refuse(core.RuleConfirm, "the person beside the robot did not say yes")
	}
	return nil
}

// outOfReach goes by the robot's own answer to a locate of the same target from here.
func (g *Gate) outOfReach(c core.Command) bool {
	located := g.located
	return located.target == c.Target && (located.Reach == "unreachable" || (g.robot.Reach > 0 && located.Range > g.robot.Reach))
}

// beyondLimits returns the limit that the command breaks, or "".
func (g *Gate) beyondLimits(c core.Command) string {
	limits := g.options.Limits
	travel := lesser(limits.MaxTravel, g.robot.MaxTravel)
	for _, rule := range []struct {
		verb               core.Verb
		value, least, most float64
		unit               string
	}{
		{core.Press, float64(c.Count), 1, float64(limits.MaxPresses), "presses"},
		{core.Hold, c.Seconds, 0, limits.MaxHold.Seconds(), "s"},
		{core.Rotate, math.Abs(c.Degrees), 0, maxRotate, "degrees"},
		{core.Rotate, math.Abs(float64(c.Detents)), 0, maxDetents, "detents"},
		{core.Swipe, c.Metres, 0, maxSwipe, "m"},
		{core.BackUp, c.Metres, 0, travel, "m"},
		{core.Strafe, math.Abs(c.Metres), 0, travel, "m"},
		{core.Turn, math.Abs(c.Degrees), 0, maxTurn, "degrees"},
		{core.Look, math.Abs(c.Pan), 0, maxTurn, "degrees"},
		{core.Look, math.Abs(c.Tilt), 0, maxTilt, "degrees"},
	} {
		// Written so that NaN is outside.
		if inside := rule.value >= rule.least && rule.value <= rule.most; rule.verb == c.Verb && !inside {
			return fmt.Sprintf("%g to %g %s", rule.least, rule.most, rule.unit)
		}
	}
	return ""
}

// lesser returns the user's limit, or the robot's if it states a lower one.
func lesser(users, robots float64) float64 {
	if robots > 0 {
		return min(users, robots)
	}
	return users
}
