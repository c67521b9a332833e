package export

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"tci/core"
	"tci/perception/video/sampling"
)

// goalTopics ask which goal a whole episode achieved.
func goalTopics(c *corpus, e *episode, _ *rand.Rand) []topic {
	const mostFrames = 24
	if e.last() == nil {
		return nil
	}
	clip := e.clipUntil(nil)
	if len(clip) > mostFrames {
		// The contacts and the final evidence tell the goal, so the frames between are thinned out first.
		spare := core.Filter(clip[1:len(clip)-3], func(f frame) bool { return f.ring == nil && slices.Contains(e.shots, f.shot) })
		dropped := sampling.Spread(spare, min(len(spare), len(clip)-mostFrames))
		clip = core.Filter(clip, func(f frame) bool { return !slices.Contains(dropped, f) })
	}
	return []topic{{
		key: e.goal, query: "Which goal is carried out in the video?", truth: e.outcomeBy, clip: clip,
		offer: func(_ string, rng *rand.Rand) []options { return c.goalSets(rng, e, clip) },
	}}
}

// goalSets offers other goals of the same device that the clip's ending rules out. If those are too few, it adds other devices' goals.
func (c *corpus) goalSets(rng *rand.Rand, e *episode, clip []frame) []options {
	var ending []object
	for _, f := range clip {
		if f.achieved {
			ending = append(ending, core.Filter(f.states(), e.proves)...)
		}
	}
	near, far := e.variants(ending), []string(nil)
	for _, other := range c.episodes {
		switch {
		case other.goal == "" || slices.Contains(near, other.goal) || slices.Contains(far, other.goal):
		case other.deviceType == e.deviceType && other.refutedBy(ending):
			near = append(near, other.goal)
		case other.deviceType != e.deviceType && !shareKeyword(other.goal, e.goal):
			far = append(far, other.goal)
		}
	}
	if sets := wordSets(rng, e.goal, near); len(sets) > 0 {
		return sets
	}
	return wordSets(rng, e.goal, append(near, far...))
}

// refutedBy reports whether some object is not as the episode's goal would leave it.
func (e *episode) refutedBy(objects []object) bool {
	return slices.ContainsFunc(objects, func(t object) bool {
		return slices.ContainsFunc(e.checksOn(t), func(c core.Check) bool { return t.excludes(strings.Join(c.Expect, phraseGap)) })
	})
}

// unswappable words make no sensible goal in exchange for a setting, as in "set the fan to speed off".
var unswappable = []string{"on", "off", "0"}

// variants returns goals in which the one word that the final evidence bears out is changed: floor 5 becomes floor 3.
func (e *episode) variants(ending []object) (goals []string) {
	for _, t := range ending {
		for _, value := range e.device.otherValues(t, nil) {
			old, other, found := onlyDifference(core.Words(t.Value), core.Words(value))
			if !found || slices.Contains(unswappable, old) || slices.Contains(unswappable, other) {
				continue
			}
			matches := regexp.MustCompile(`(?i)\b`+regexp.QuoteMeta(old)+`\b`).FindAllStringIndex(e.goal, -1)
			if len(matches) != 1 {
				continue
			}
			// The right goal must not stand out by its capital.
			if was := e.goal[matches[0][0]:matches[0][1]]; was != strings.ToLower(was) {
				letters := []rune(other)
				other = strings.ToUpper(string(letters[:1])) + string(letters[1:])
			}
			if goal := e.goal[:matches[0][0]] + other + e.goal[matches[0][1]:]; !slices.Contains(goals, goal) {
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
