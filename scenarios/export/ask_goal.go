package export

import (
	"regexp"
	"slices"
	"strings"

	"tci/core"
	"tci/perception"
)

// goalTopics ask which goal a whole episode achieved.
func goalTopics(c *corpus, e *episode, _ dice) []topic {
	const mostFrames = 24
	if e.last() == nil {
		return nil
	}
	clip := e.reel(nil)
	if len(clip) > mostFrames {
		// The contacts and the final evidence tell the goal, so the frames between are thinned out first.
		spare := where(clip[1:len(clip)-3], func(f frame) bool { return f.ring == nil && slices.Contains(e.shots, f.shot) })
		dropped := perception.Spread(spare, min(len(spare), len(clip)-mostFrames))
		clip = where(clip, func(f frame) bool { return !slices.Contains(dropped, f) })
	}
	return []topic{{key: e.goal, query: "Which goal is carried out in the video?", truth: e.outcomeBy, clip: clip, offer: func(_ string, d dice) []options {
		var ending []thing
		for _, f := range clip {
			if f.achieved {
				ending = append(ending, where(f.states(), e.proves)...)
			}
		}
		near, far := e.variants(ending), []string(nil)
		for _, other := range c.episodes {
			switch {
			case other.goal == "" || slices.Contains(near, other.goal) || slices.Contains(far, other.goal):
			case other.deviceType == e.deviceType && other.refutedBy(ending):
				near = append(near, other.goal)
			case other.deviceType != e.deviceType && !akin(other.goal, e.goal):
				far = append(far, other.goal)
			}
		}
		if sets := wordSets(d, e.goal, near); len(sets) > 0 {
			return sets
		}
		return wordSets(d, e.goal, append(near, far...))
	}}}
}

// refutedBy reports whether one of the things is not as the episode's goal would leave it.
func (e *episode) refutedBy(things []thing) bool {
	return slices.ContainsFunc(things, func(t thing) bool {
		return slices.ContainsFunc(e.checksOn(t), func(c core.Check) bool { return t.excludes(strings.Join(c.Expect, phraseGap)) })
	})
}

// variants change the one word of the goal that the final evidence bears out: floor 5 becomes floor 3.
func (e *episode) variants(ending []thing) (goals []string) {
	for _, t := range ending {
		for _, value := range e.device.otherValues(t, func(string) bool { return false }) {
			old, other, found := onlyDifference(core.Words(t.Value), core.Words(value))
			if !found || slices.ContainsFunc([]string{old, other}, func(word string) bool { return word == "on" || word == "off" || word == "0" }) {
				continue
			}
			places := regexp.MustCompile(`(?i)\b`+regexp.QuoteMeta(old)+`\b`).FindAllStringIndex(e.goal, -1)
			if len(places) != 1 {
				continue
			}
			// The right goal must not stand out by its capital.
			if was := e.goal[places[0][0]:places[0][1]]; was != strings.ToLower(was) {
				letters := []rune(other)
				other = strings.ToUpper(string(letters[:1])) + string(letters[1:])
			}
			if goal := e.goal[:places[0][0]] + other + e.goal[places[0][1]:]; !slices.Contains(goals, goal) {
				goals = append(goals, goal)
			}
		}
	}
	return goals
}

func onlyDifference(a, b []string) (one, other string, found bool) {
	if len(a) != len(b) {
		return "", "", false
	}
	differences := 0
	for i := range a {
		if a[i] != b[i] {
			one, other, differences = a[i], b[i], differences+1
		}
	}
	return one, other, differences == 1
}
