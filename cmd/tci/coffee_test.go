package main

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"tci/internal/testkit"
	"tci/scenarios/coffee"
	"tci/scenarios/trials"
)

var orders = flag.Int("orders", 0, "order every drink of the real coffee machine so often, which takes minutes")

func TestTheRealCoffeeMachineServesFromItsTaughtPanel(t *testing.T) {
	data, labels, panels := testkit.Need(t, "TCI_TESTDATA"), testkit.Need(t, "TCI_LABELS"), t.TempDir()
	t.Parallel()
	if err := coffee.Teach(filepath.Join(data, "coffee-machine"), panels); err != nil {
		t.Fatal(err)
	}
	gourmet := []string{"cafe latte", "chocolate vanilla latte", "energy shot", "hot shot blend", "long expresso", "cappuccino"}
	drinks := slices.Concat([]string{
		"vanilla mocha", "french vanilla", "french vanilla coffee", "hot chocolate", "mochaccino", "vanilla mocha coffee", "chocolate latte",
		"roaster's blend", "rainbow's end", "evening fantasy", "coffee 50 50", "hot water",
	}, gourmet)
	var possible, served, episodes int
	for n := range max(1, *orders*len(drinks)) {
		round := n / len(drinks)
		drink, size := drinks[n%len(drinks)], []string{"large", "small", "medium"}[(n+round)%3]
		strength := []string{"mild", "regular", "strong"}[(n/3+round)%3]
		goal := fmt.Sprintf("Make a %s, %s %s", size, strength, drink)
		if slices.Contains(gourmet, drink) {
			goal, size = fmt.Sprintf("Make a %s %s with %s", strength, drink, drinks[7+n%3]), "medium"
		}
		p := start(t, "trials", "coffee-machine", "--json", "--data", data, "--model", "none", "--labels", labels,
			"--panels", panels, "--no-learning",
			"--first-seed", fmt.Sprint(101+n), "--goal", goal,
			"--success", "drink="+drink, "--success", "size="+size, "--success", "strength="+strength)
		s := decode[trials.Summary](t, p.exit(statusFine).stdout.String())
		if s.FalseVerified+s.ModelCalls > 0 {
			t.Errorf("%s: %+v", goal, s.Tally)
		}
		if episodes, possible, served = episodes+s.Episodes, possible+s.Possible, served+s.AchievedAndVerified; len(s.Failures) > 0 {
			t.Logf("%s: %+v", goal, s.Failures)
		}
	}
	t.Logf("of %d orders, %d were possible, and %d were served and verified", episodes, possible, served)
	if served == 0 || 100*served < 98*possible {
		t.Fail()
	}
}
