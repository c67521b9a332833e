package export

import (
	"fmt"
	"math"
	"slices"

	"tci/core"
)

// planTopics ask how to find out whether the last action worked.
func planTopics(_ *corpus, e *episode, d dice) []topic {
	last := e.last()
	checks := where(e.checks, func(c core.Check) bool { return c.Cue != core.Sound && c.Cue != core.Brightness && !c.Everywhere })
	if last == nil || last.after == nil || len(checks) == 0 {
		return nil
	}
	check, clip := shuffled(d, checks)[0], e.reel(last)
	if last.own != nil {
		clip = append(clip, last.own[1:len(last.own)-1]...)
	}
	return []topic{{
		key:   fmt.Sprint(e.goal, check.Subject),
		query: e.inFlow() + fmt.Sprintf(`the action "%s" was the last. Which of these should come next, to see whether the goal is achieved?`, last.words()),
		truth: e.source(), still: last.after, clip: latest(append(clip, frame{shot: last.after})),
		offer: func(kind string, d dice) []options {
			if kind == video {
				return e.lookClips(d)
			}
			return e.planSets(d, check)
		},
	}}
}

func (s *step) words() string {
	action := s.action()
	action.Target = s.control
	return actionWords(action, true)
}

// planSets offer other subjects from the same view, or two subjects from each of two views.
func (e *episode) planSets(d dice, check core.Check) (sets []options) {
	subjects, views, right := e.idleSubjects(), e.blindViews(check.View), lookWords(check.View, check.Subject)
	var wrongs []string
	for _, subject := range subjects {
		wrongs = append(wrongs, lookWords(check.View, subject))
	}
	// Where the evidence is behind or beside the robot, finding it is the question.
	if math.Abs(check.View.Turn) >= 90 {
		wrongs = nil
		for _, view := range views {
			wrongs = append(wrongs, lookWords(view, check.Subject))
		}
	}
	sets = wordSets(d, right, wrongs)
	for _, subject := range some(d, subjects, 8) {
		for _, view := range shuffled(d, views) {
			sets = append(sets, options{
				{words: right}, {words: lookWords(check.View, subject)}, {words: lookWords(view, check.Subject)}, {words: lookWords(view, subject)},
			})
		}
	}
	return sets
}

// idleSubjects are the things that no check is about or overlaps, and that neither changed nor were operated.
// A field run knows only of controls: those that its goal never needs.
func (e *episode) idleSubjects() (subjects []string) {
	last, checks := e.last(), slices.Concat(e.checks, e.otherChecks)
	if e.truth == nil {
		for _, c := range last.choices {
			if !c.helps && !slices.Contains(subjects, c.control) && !slices.ContainsFunc(checks, func(check core.Check) bool { return akin(check.Subject, c.control) }) {
				subjects = append(subjects, c.control)
			}
		}
		return subjects
	}
	for _, t := range last.after.things {
		telling := func(s *shot) bool {
			there, found := s.thing(t.Name)
			return s.whole && (!found || there.Value != t.Value || slices.ContainsFunc(checks, func(c core.Check) bool {
				subject, _ := s.thing(c.Subject)
				return c.Subject == t.Name || subject.Box.Rect().Overlaps(there.Box.Rect())
			}))
		}
		if !slices.ContainsFunc(e.shots, telling) && !slices.ContainsFunc(e.operations(), func(s *step) bool { return s.control == t.Name }) {
			subjects = append(subjects, t.Name)
		}
	}
	return subjects
}

// blindViews face at least a right angle away from every check's view.
func (e *episode) blindViews(like core.View) (views []core.View) {
	for _, turn := range []float64{0, 90, -90, 180} {
		if !slices.ContainsFunc(e.checks, func(c core.Check) bool { return math.Abs(math.Remainder(c.View.Turn-turn, 360)) < 90 }) {
			views = append(views, core.View{BackUp: like.BackUp, Turn: turn, Tilt: like.Tilt})
		}
	}
	return views
}

func (e *episode) lookClips(d dice) []options {
	var rights, wrongs []option
	for _, peer := range e.peers(d) {
		for _, l := range peer.looks {
			if o := (option{words: fmt.Sprint(l.view), frames: l.clip}); l.proves {
				rights = append(rights, o)
			} else {
				wrongs = append(wrongs, o)
			}
		}
	}
	apart := func(a, b option) bool { return a.words != b.words }
	return e.visualSets(d, rights, wrongs, apart, apart)
}
