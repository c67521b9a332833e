// Package arduino_test builds the C library for this computer, under the
// sanitisers, and tests it. The sketch's tests need tci, and are in cmd/tci.
package arduino_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tci/internal/testkit"
)

const vectors = "../vectors.txt"

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	said, err := testkit.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, said)
	}
	return string(said)
}

func TestTheLibrary(t *testing.T) {
	out := t.TempDir()
	replay, units, mutate := filepath.Join(out, "replay"), filepath.Join(out, "units"), filepath.Join(out, "mutate")
	run(t, "make", "-j2", "OUT="+out, replay, units, mutate)

	t.Run("matches the vectors", func(t *testing.T) {
		cases := 0
		for _, text := range strings.Split(string(testkit.Must(os.ReadFile(vectors))), "\ncase ")[1:] {
			if !strings.Contains(text, "\nmqtt ") {
				cases++
			}
		}
		if got := run(t, replay, vectors); cases == 0 || got != fmt.Sprintf("%d cases\n", cases) {
			t.Errorf("of %d cases, it ran %s", cases, got)
		}
	})
	t.Run("the replay notices a difference", func(t *testing.T) {
		for _, answer := range []string{"", `< {"v":1,"t":"stopped","boot":8}`, "halt\n" + `< {"v":1,"t":"stopped","boot":7}`} {
			file := testkit.File(t, "vectors.txt", "case wrong\n"+`> {"t":"stop"}`+"\n"+answer)
			if said, err := testkit.Command(replay, file).CombinedOutput(); err == nil || !strings.Contains(string(said), "want") {
				t.Errorf("%q gave %v: %s", answer, err, said)
			}
		}
	})
	t.Run("keeps its own promises", func(t *testing.T) { run(t, units) })
	t.Run("survives spoilt messages", func(t *testing.T) { run(t, mutate, vectors) })
	t.Run("takes the same JSON as Go", func(t *testing.T) {
		run(t, replay, testkit.File(t, "vectors.txt", grammarCases(t)))
	})
}

// grammarCases are stops that hold a random value, which are answered only if they are JSON.
func grammarCases(t *testing.T) string {
	t.Helper()
	pieces := append(strings.Fields(`[ ] [] { } {} {"a": [1, , : " "a" "\u00e9" "\ud800" "\u12" "\x" "\/" \ `+
		`0 1 - . .5 e E+ e-2 true false null nul é`), " ", "\t")
	random := rand.New(rand.NewPCG(1, 2))
	var cases strings.Builder
	taken := 0
	for range 20_000 {
		message := `{"t":"stop","x":`
		for range 1 + random.IntN(5) {
			message += pieces[random.IntN(len(pieces))]
		}
		message += "}"
		cases.WriteString("case grammar\n> " + message + "\n")
		if json.Valid([]byte(message)) {
			taken++
			cases.WriteString(`< {"v":1,"t":"stopped","boot":7}` + "\n")
		}
	}
	if taken < 1000 {
		t.Fatalf("only %d messages are JSON", taken)
	}
	return cases.String()
}
