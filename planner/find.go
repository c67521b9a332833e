package planner

import "tci/core"

// Find is Locate among labels that were read already, as over the frames of a video. A target is what a step names.
func Find(labels []core.Label, words string, isTarget bool) Grounding {
	return scene{all: candidatesIn(labels)}.find(words, !isTarget)
}
