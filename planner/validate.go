package planner

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"tci/core"
)

// These rules hold for a model's plan and a task file alike. They ask whether a
// check or an action makes sense; whether it is allowed is for the gate to say.
// Their errors are worded to follow the name of the check or action.

const (
	maxChecks      = 3
	maxAnswers     = 6
	maxWaitSeconds = 3600
	maxGoalLength  = 1000
)

// CheckGoal returns the goal on one line, or says why it cannot be used.
func CheckGoal(goal string) (string, error) {
	goal = oneLine(goal)
	switch {
	case len(core.Words(goal)) == 0:
		return goal, errors.New(`the goal is empty; say what to do, such as "turn off the lights", or give --task FILE`)
	case len([]rune(goal)) > maxGoalLength:
		return goal, fmt.Errorf("the goal is over the limit of %d characters; put a long procedure in a task file", maxGoalLength)
	}
	return goal, nil
}

// CheckPlace says why a name cannot be sent to a robot.
func CheckPlace(place string) error {
	const longest = 32 // Even escaped, this many bytes fit a message.
	if place == "" || len(place) > longest {
		return fmt.Errorf("needs a place's name of 1 to %d bytes", longest)
	}
	return nil
}

// TidyCheck validates a check. It spells the expected answer as the list of answers does, and takes
// "cannot tell" off that list, since the runtime adds it.
func TidyCheck(check core.Check) (core.Check, error) {
	view := check.View
	switch {
	case check.Subject == "":
		return check, errors.New("needs a subject to look at")
	case check.Within <= 0 || check.Within > maxWaitSeconds:
		return check, fmt.Errorf("needs a `within` above 0 and at most %d seconds", maxWaitSeconds)
	case check.For < 0 || check.For > maxWaitSeconds:
		return check, fmt.Errorf("needs a `for` from 0 to %d seconds", maxWaitSeconds)
	case check.For > 0 && check.Cue == core.Sound:
		return check, errors.New("cannot ask that a beep lasts; remove `for`")
	case view.BackUp < 0 || view.BackUp > 5 || math.Abs(view.Turn) > 180 || math.Abs(view.Tilt) > 90:
		return check, errors.New("needs a back_up from 0 to 5 metres, a turn from -180 to 180 and a tilt from -90 to 90 degrees")
	}
	switch check.Cue {
	case core.Text:
		check.Question, check.Answers = "", nil
		if len(check.Expect) == 0 || slices.ContainsFunc(check.Expect, func(phrase string) bool { return len(core.Words(phrase)) == 0 }) {
			return check, errors.New("needs the words to expect, each with a letter or a digit")
		}
		return check, nil
	case core.Brightness:
		if check.Expect[0] != core.Brighter && check.Expect[0] != core.Darker || !check.Change {
			return check, errors.New("can only expect a change, to brighter or darker")
		}
		return check, nil
	case core.Sound:
		if !check.Change {
			return check, errors.New("can only expect a beep as a change")
		}
		return check, nil
	case core.Motion:
		// A model is asked too, for when the pixels cannot say.
		check.Question, check.Answers = "Is "+check.Subject+" moving or still?", []string{core.Moving, core.Still}
		return tidyClosed(check)
	case core.Lamp:
		return tidyLamp(check)
	case core.Appearance:
		return tidyClosed(check)
	}
	return check, errors.New("needs lamp, appearance, motion or text as its evidence")
}

func meansBlinking(answer string) bool {
	return sameAnswer(answer, core.Blinking) || sameAnswer(answer, "flashing")
}

// tidyLamp takes blinking off the answers, since a reader sees one picture. The loop watches for it in pixels.
func tidyLamp(check core.Check) (core.Check, error) {
	if !meansBlinking(check.Expect[0]) {
		check.Answers = slices.DeleteFunc(slices.Clone(check.Answers), meansBlinking)
		if len(check.Answers) == 1 && core.LampState(check.Expect[0]) != "" {
			check.Question, check.Answers, check.Expect = lampQuestion(check.Subject), lampAnswers, []string{core.LampState(check.Expect[0])}
		}
		return tidyClosed(check)
	}
	check.Question, check.Answers, check.Expect = lampQuestion(check.Subject), lampAnswers, []string{core.Blinking}
	return check, nil
}

func tidyClosed(check core.Check) (core.Check, error) {
	var answers []string
	for _, answer := range check.Answers {
		same := func(other string) bool { return sameAnswer(answer, other) }
		if !same("") && !same(core.CannotTell) && !slices.ContainsFunc(answers, same) {
			answers = append(answers, oneLine(answer))
		}
	}
	expected := slices.IndexFunc(answers, func(answer string) bool { return sameAnswer(answer, check.Expect[0]) })
	switch {
	case check.Question == "":
		return check, errors.New("needs a question")
	case len(answers) < 2 || len(answers) > maxAnswers:
		return check, fmt.Errorf("needs 2 to %d different answers", maxAnswers)
	case expected < 0:
		return check, fmt.Errorf("expects %q, which is not among its answers: %s", check.Expect[0], quoteAll(answers))
	}
	check.Expect = []string{answers[expected]}
	// Planners tend to put success last, and the order must not give it away.
	slices.SortFunc(answers, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	check.Answers = answers
	return check, nil
}

// A pose's name must fit a microcontroller's memory. Names that start with an underscore are reserved for the loop.
var poseName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_ -]{0,15}$`)

// CheckAction returns what an action lacks.
func CheckAction(a core.Action) error {
	is := func(verbs ...core.Verb) bool { return slices.Contains(verbs, a.Verb) }
	switch {
	case a.Verb.Aimed() && a.Target == "":
		return errors.New("needs a target")
	case is(core.Press) && a.Count < 1:
		return errors.New("needs a count of at least 1")
	case is(core.Hold, core.Wait) && (a.Seconds <= 0 || a.Seconds > maxWaitSeconds):
		return fmt.Errorf("needs a time above 0 and at most %d seconds", maxWaitSeconds)
	case is(core.GoTo):
		return CheckPlace(a.Place)
	case (is(core.Swipe) || a.Direction != "") && !slices.Contains([]string{"up", "down", "left", "right"}, a.Direction):
		return errors.New("needs the direction up, down, left or right")
	case is(core.Swipe, core.BackUp) && a.Metres <= 0, is(core.Strafe) && a.Metres == 0:
		return errors.New("needs a distance above 0 metres")
	case is(core.Rotate) && (a.Degrees == 0) == (a.Detents == 0):
		return errors.New("needs either degrees or detents")
	case is(core.Turn) && a.Degrees == 0:
		return errors.New("needs an angle")
	case is(core.Mark, core.ReturnTo) && !poseName.MatchString(a.Pose):
		return errors.New("needs a name of 1 to 16 letters and digits")
	case is(core.Ask, core.GiveUp) && a.Text == "":
		return errors.New("needs its words")
	}
	return nil
}
