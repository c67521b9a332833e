package export

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"tci/core"
)

// planTopics ask how to find out whether the last action worked.
func planTopics(c *corpus, e *episode, d dice) []topic {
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
			return c.planSets(d, e, check)
		},
	}}
}

func (s *step) words() string {
	action := s.action()
	action.Target = s.control
	return actionWords(action, true)
}

// planSets offer other subjects from the same view or, where the view matters or subjects are few, both subjects from both views.
func (c *corpus) planSets(d dice, e *episode, check core.Check) (sets []options) {
	subjects, right := e.idleSubjects(), lookWords(check.View, check.Subject)
	if math.Abs(check.View.Turn) < 90 {
		var wrongs []string
		for _, subject := range subjects {
			wrongs = append(wrongs, lookWords(check.View, subject))
		}
		if sets = wordSets(d, right, wrongs); len(sets) > 0 {
			return sets
		}
	}
	if len(subjects) == 0 {
		subjects = c.foreignSubjects(e)
	}
	for _, subject := range some(d, subjects, 8) {
		for _, view := range e.blindViews(check.View) {
			sets = append(sets, options{
				{words: right}, {words: lookWords(check.View, subject)}, {words: lookWords(view, check.Subject)}, {words: lookWords(view, subject)},
			})
		}
	}
	return sets
}

// idleSubjects are the things that no check is about, and that neither changed nor were operated.
func (e *episode) idleSubjects() (subjects []string) {
	for _, t := range e.last().after.things {
		changes := func(s *shot) bool {
			there, found := s.thing(t.Name)
			return s.whole && (!found || there.Value != t.Value)
		}
		if e.truth == nil || slices.ContainsFunc(e.shots, changes) || slices.ContainsFunc(e.operations(), func(s *step) bool { return s.control == t.Name }) ||
			slices.ContainsFunc(slices.Concat(e.checks, e.otherChecks), func(c core.Check) bool { return c.Subject == t.Name }) {
			continue
		}
		subjects = append(subjects, t.Name+map[bool]string{true: " control"}[t.Value == "" || t.Name != strings.ToLower(t.Name)])
	}
	return subjects
}

// foreignSubjects are those of other devices' checks that nothing here could be taken for.
func (c *corpus) foreignSubjects(e *episode) (subjects []string) {
	here := e.goal + " screen display panel lamp light"
	for _, check := range slices.Concat(e.checks, e.otherChecks) {
		here += " " + check.Subject
	}
	for _, other := range where(c.episodes, func(other *episode) bool { return other.deviceType != e.deviceType }) {
		for _, check := range other.checks {
			if subject := bare(check.Subject); check.Cue != core.Brightness && subject != "" && !akin(subject, here) && !slices.Contains(subjects, subject) {
				subjects = append(subjects, subject)
			}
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
