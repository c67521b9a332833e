package export

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"tci/core"
)

// planTopics ask how to find out whether the last action worked.
func planTopics(_ *corpus, e *episode, rng *rand.Rand) []topic {
	last := e.last()
	checks := core.Filter(e.checks, func(c core.Check) bool { return c.Cue != core.Sound && c.Cue != core.Brightness && !c.Everywhere })
	if last == nil || last.after == nil || len(checks) == 0 {
		return nil
	}
	check, clip := shuffled(rng, checks)[0], e.clipUntil(last)
	if last.own != nil {
		clip = append(clip, last.own[1:len(last.own)-1]...)
	}
	const query = `the action "%s" was the last. Which of these should come next, to see whether the goal is achieved?`
	return []topic{{
		key: fmt.Sprint(e.goal, check.Subject), query: e.inFlow() + fmt.Sprintf(query, last.words()),
		truth: e.source(), still: last.after, clip: lastFrames(append(clip, frame{shot: last.after})),
		offer: func(kind string, rng *rand.Rand) []options {
			if kind == video {
				return e.cameraMoveClips(rng)
			}
			return e.planSets(rng, check)
		},
	}}
}

func (s *step) words() string {
	action := s.action()
	action.Target = s.control
	return actionWords(action, true)
}

// planSets offers other subjects from the check's view, or else two subjects from each of two views.
func (e *episode) planSets(rng *rand.Rand, check core.Check) (sets []options) {
	subjects, views, right := e.idleSubjects(), e.blindViews(check.View), viewWords(check.View, check.Subject)
	wrongs := core.Map(subjects, func(subject string) string { return viewWords(check.View, subject) })
	// If the evidence is behind or beside the robot, the question is where to look.
	if math.Abs(check.View.Turn) >= 90 {
		wrongs = core.Map(views, func(view core.View) string { return viewWords(view, check.Subject) })
	}
	sets = wordSets(rng, right, wrongs)
	for _, subject := range sample(rng, subjects, 8) {
		for _, view := range shuffled(rng, views) {
			sets = append(sets, options{
				{words: right},
				{words: viewWords(check.View, subject)},
				{words: viewWords(view, check.Subject)},
				{words: viewWords(view, subject)},
			})
		}
	}
	return sets
}

// idleSubjects names the objects that say nothing of the goal: no check is about them or overlaps them, and they neither
// changed nor were operated. A field run knows only its controls, so there they are the controls that the goal never needs.
func (e *episode) idleSubjects() (subjects []string) {
	last, checks := e.last(), slices.Concat(e.checks, e.otherChecks)
	if e.truth == nil {
		for _, c := range last.choices {
			checked := slices.ContainsFunc(checks, func(check core.Check) bool { return shareKeyword(check.Subject, c.control) })
			if !c.helps && !checked && !slices.Contains(subjects, c.control) {
				subjects = append(subjects, c.control)
			}
		}
		return subjects
	}
	for _, t := range last.after.objects {
		matters := func(s *shot) bool {
			there, found := s.object(t.Name)
			return s.whole && (!found || there.Value != t.Value || slices.ContainsFunc(checks, func(c core.Check) bool {
				subject, _ := s.object(c.Subject)
				return c.Subject == t.Name || subject.Box.Overlaps(there.Box)
			}))
		}
		operated := slices.ContainsFunc(e.operations(), func(s *step) bool { return s.control == t.Name })
		if !operated && !slices.ContainsFunc(e.shots, matters) {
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

func (e *episode) cameraMoveClips(rng *rand.Rand) []options {
	var rights, wrongs []option
	for _, peer := range e.peers(rng) {
		for _, move := range peer.cameraMoves {
			if o := (option{words: fmt.Sprint(move.view), frames: move.clip}); move.proves {
				rights = append(rights, o)
			} else {
				wrongs = append(wrongs, o)
			}
		}
	}
	return e.visualSets(rng, rights, wrongs, otherWords, otherWords)
}
