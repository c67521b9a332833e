package planner

import (
	"slices"
	"strings"

	"tci/core"
)

// symbolNames has the names of each symbol that the key reader knows. The words of a name are in the order of the alphabet.
var symbolNames = map[core.Symbol][]string{
	core.Up:            {"up", "upward", "upwards"},
	core.Down:          {"down", "downward", "downwards"},
	core.Left:          {"back", "previous", "return", "arrow left"},
	core.Right:         {"play", "next", "arrow right"},
	core.DoorOpen:      {"open", "door open", "doors open", "door opening"},
	core.DoorClose:     {"close", "close door", "close doors", "closing door"},
	core.Bell:          {"alarm", "bell", "alarm bell"},
	core.Power:         {"power", "standby", "off on", "off on power", "power standby"},
	core.Phone:         {"phone", "telephone", "intercom", "emergency phone"},
	core.EmergencyStop: {"emergency stop"},
	core.FireAlarm:     {"alarm fire"},
	core.Plus:          {"plus", "increase"},
	core.Minus:         {"minus", "decrease"},
	"start":            {"start"},
	"stop":             {"stop"},
	"pause":            {"pause"},
	"play pause":       {"play", "pause", "pause play", "start", "pause start"},
	"rewind":           {"rewind"},
	"forward":          {"forward", "fast forward"},
	"back":             {"back", "return"},
	"fan":              {"fan"},
	"light":            {"light"},
	"lock":             {"lock", "child lock", "unlock"},
	"mute":             {"mute"},
	"home":             {"home"},
	"menu":             {"menu"},
}

// These say nothing of which symbol is meant.
var symbolFillers = strings.Fields("a an the with to go going call hall elevator lift arrow icon symbol sign pointing triangle navigation")

// symbolsFor returns the symbols that some words may mean.
func symbolsFor(text string) (symbols []core.Symbol) {
	words := core.Words(text)
	said := without(without(words, symbolFillers), appearanceWords)
	// "The left button" is a place, and only "the left arrow" a symbol.
	if slices.Contains(words, "arrow") && (slices.Contains(said, "left") || slices.Contains(said, "right")) {
		said = append(said, "arrow")
	}
	slices.Sort(said)
	// "Power +" is no power key.
	signed := strings.ContainsAny(core.Spelling(text), "+-")
	for symbol, names := range symbolNames {
		isLikeness := strings.ReplaceAll(strings.TrimSpace(text), "−", "-") == symbol.Likeness()
		if isLikeness || (!signed && slices.Contains(names, strings.Join(said, " "))) {
			symbols = append(symbols, symbol)
		}
	}
	return symbols
}
