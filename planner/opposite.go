package planner

import (
	"slices"
	"strings"
)

var opposites = strings.Fields("on off start stop open close lock unlock up down raise lower enable disable mute unmute arm disarm")

// Opposite words the reverse of an English goal, for a person to correct. It is "" if no word of the goal has an opposite.
func Opposite(goal string) string {
	words := strings.Fields(goal)
	for i, word := range words {
		if at := slices.Index(opposites, strings.ToLower(word)); at >= 0 {
			words[i] = opposites[at^1]
			return strings.Join(words, " ")
		}
	}
	return ""
}
