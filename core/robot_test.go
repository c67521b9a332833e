package core

import "testing"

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
