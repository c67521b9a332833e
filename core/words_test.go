package core

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSays(t *testing.T) {
	for _, c := range []struct {
		text, phrase string
		want         bool
	}{
		{"Select Size", "select size", true},
		{"Size:10oz(Medium)", "Medium", true},
		{"Yourdrink isbeing prepared", "Your drink is being prepared", true},
		{"Roaster’s Blend", "roaster's blend", true},
		{"0:20 | Start", "0:20", true},
		{"正在加热中", "加热", true},
		{"Free vend activated", "End", false},
		{"Ending", "End", false},
		{"Cooling", "Cooking", false},
		{"Unlocked", "locked", false},
		{"Not ready", "ready", false},
		{"10:20", "0:20", false},
		{"0:20", "20", false},
		{"1 2", "12", false},
		{"anything", "", false},
	} {
		if got := Says(c.text, c.phrase); got != c.want {
			t.Errorf("Says(%q, %q) = %t", c.text, c.phrase, got)
		}
	}
}

func TestAPhraseIsFoundAmongOtherLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		phrase := rapid.StringMatching(`[A-Za-z0-9]{1,8}( [A-Za-z0-9]{1,8}){0,3}`).Draw(t, "phrase")
		if text := "Menu | " + strings.ToUpper(phrase) + " | " + rapid.String().Draw(t, "after"); !Says(text, phrase) {
			t.Fatalf("%q is not found in %q", phrase, text)
		}
	})
}

func TestOnlyASureMissAllowsASecondTry(t *testing.T) {
	for outcome, want := range map[Outcome]bool{
		{Status: Finished}:              true,
		{Status: Forgotten}:             true,
		{Status: Runstopped}:            true,
		{Status: "a status of its own"}: true,
		{Status: NoContact, Presses: 1}: true,
		{Status: NoContact}:             false,
		{Status: Unreachable}:           false,
		{Status: Expired}:               false,
		{Status: NeverRan}:              false,
	} {
		if outcome.Touched() != want {
			t.Errorf("%+v: Touched is %t", outcome, !want)
		}
	}
}
