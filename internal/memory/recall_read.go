package memory

import (
	"image"
	"slices"
	"strings"

	"tci/core"
	"tci/perception/nets"
	"tci/planner/panel"
	"tci/verify"
)

// Otherwise is the answer for a look that is only known not to be the expected one.
const Otherwise = "something else"

// separator stands between the readings of one look, and the phrases of one screen.
const separator = " | "

// Reading is what the memory says of a check's subject in a frame.
type Reading struct {
	// Box is zero if it was not found.
	Box core.Box
	// Answer is "" if it cannot be told.
	Answer string
	// Like lists the files of the stored looks that the subject matches, with what each reads or seemed to read.
	Like []string
	// Learned is true if the answer comes from a look that a run stored. Such an answer is only as reliable as that run's
	// readings, and is no measurement.
	Learned bool
	// Awaited is true if the memory would recognise the expected state.
	Awaited bool
}

// Read measures a check's subject: as a taught lamp or display, by its looks, or as a screen.
func (v *Visit) Read(frame *image.RGBA, subject string, check core.Check) (Reading, error) {
	if v == nil {
		return Reading{}, nil
	}
	matches, err := v.deviceMatches(frame)
	if v.Panel == nil || err != nil {
		return Reading{}, err
	}
	gauge, err := readGauge(matches, subject, check)
	if err != nil || gauge.Answer != "" {
		return gauge, err
	}
	thing, err := v.readThing(frame, subject, check)
	switch {
	case err != nil, thing.Box != core.Box{}:
		return thing, err
	case gauge.Box == core.Box{} && check.Cue == core.Text && len(matches) > 0 && v.Panel.ThingNamed(subject) == nil:
		return readScreen(frame, matches[0], check), nil
	}
	return gauge, nil
}

// readGauge reads a taught lamp or seven-segment display.
func readGauge(matches []ScreenMatch, subject string, check core.Check) (Reading, error) {
	for _, match := range matches {
		screen := match.Screen
		part := panel.Part(slices.Concat(screen.Lamps, screen.Displays), subject)
		if part == nil || (!match.Same && len(match.Panel.Screens) > 1 && matches[0].Same) {
			continue
		}
		box, whole := match.Place(part.Box)
		if !whole {
			continue
		}
		values, err := match.Values()
		reading := Reading{Box: box}
		if value := values[part.Name]; value != "" && panel.Part(screen.Lamps, part.Name) != nil {
			reading.Answer = strings.TrimSuffix(verify.LampAnswer(check, value), core.CannotTell)
		} else if check.Cue == core.Text {
			reading.Answer = spelled(value, check)
		}
		return reading, err
	}
	return Reading{}, nil
}

// spelled returns the expected word if the segments could show it, since they have one shape for O and 0, and for S and 5.
func spelled(shown string, check core.Check) string {
	shapes := strings.NewReplacer("o", "0", "s", "5")
	if len(check.Expect) == 1 && shapes.Replace(strings.ToLower(shown)) == shapes.Replace(strings.ToLower(check.Expect[0])) {
		return check.Expect[0]
	}
	return shown
}

func (v *Visit) readThing(frame *image.RGBA, subject string, check core.Check) (Reading, error) {
	thing := v.Panel.ThingNamed(subject)
	seen, err := v.find(v.Panel, thing, frame)
	if !seen.Found {
		return Reading{}, err
	}
	reading := Reading{Box: seen.Box, Awaited: slices.ContainsFunc(thing.Looks, func(look panel.Look) bool { return shows(look, check) })}
	for _, i := range seen.Like {
		look := thing.Looks[i]
		reading.Like = slices.Concat(reading.Like, []string{look.Picture, look.Seems}, strings.Split(look.Reads, separator))
		if reading.Answer == "" {
			reading.Answer, reading.Learned = answerOf(look, check, reading.Awaited), look.Learned()
		}
	}
	expectsNumber := check.Cue == core.Text && strings.Trim(strings.Join(check.Expect, ""), "0123456789:.- ") == ""
	if expectsNumber && (reading.Answer == "" || reading.Answer == Otherwise) {
		if line := nets.Default().ReadDisplay(frame, seen.Box.Rect()); line.Sure {
			reading.Answer, reading.Learned = line.Text, false
		}
	}
	return reading, nil
}

func shows(look panel.Look, check core.Check) bool {
	if check.Cue == core.Text {
		return panel.Screen{Says: []string{look.Reads}}.Meets(check)
	}
	return slices.Contains(strings.Split(look.Reads, separator), check.Expect[0])
}

// answerOf returns a look's answer to a check, or "" if the look is not known either to meet it or to fail it.
func answerOf(look panel.Look, check core.Check, awaited bool) string {
	readings := strings.Split(look.Reads, separator)
	closed := slices.IndexFunc(readings, func(reading string) bool { return slices.Contains(check.Answers, reading) })
	switch {
	case closed >= 0:
		return readings[closed]
	case check.Cue == core.Text && look.Reads != "" && awaited:
		return look.Reads
	case look.Not == strings.Join(check.Expect, separator):
		if i := slices.Index(check.Answers, look.Not); i >= 0 && len(check.Answers) == 2 {
			return check.Answers[1-i]
		}
		return Otherwise
	}
	return ""
}

// readScreen answers with the stored text of the screen in view. It does so only if some screen of the panel has the
// expected text.
func readScreen(frame *image.RGBA, match ScreenMatch, check core.Check) (reading Reading) {
	reading.Awaited = slices.ContainsFunc(match.Panel.Screens, func(screen panel.Screen) bool { return screen.Meets(check) })
	if !reading.Awaited || !match.Same {
		return Reading{}
	}
	reading.Box = core.BoxOf(frame.Rect)
	if reading.Answer = strings.Join(match.Screen.Says, separator); reading.Answer == "" {
		reading.Answer = Otherwise
	}
	return reading
}
