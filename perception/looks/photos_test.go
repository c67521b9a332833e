package looks

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"tci/core"
	"tci/internal/testkit"
	"tci/perception"
)

// lifts shows one in every so many of the lifts' buttons on other days, and another lift's panel.
func lifts(t testing.TB, every int) scores {
	folder := filepath.Join(testkit.Need(t, "TCI_TESTDATA"), "elevators")
	all, dice := scores{}, rand.New(rand.NewPCG(*seed, 0))
	var name string
	var photo, last, elsewhere *image.RGBA
	for i, line := range bytes.Split(bytes.TrimSpace(testkit.Must(os.ReadFile(filepath.Join(folder, "grounding.jsonl")))), []byte("\n")) {
		var button struct {
			Image string
			Box   core.Box
		}
		if err := json.Unmarshal(line, &button); err != nil {
			t.Fatal(err)
		}
		if i%every != 0 {
			continue
		}
		if button.Image != name {
			name, photo, elsewhere = button.Image, testkit.Must(perception.LoadPhoto(filepath.Join(folder, button.Image))), last
		}
		box := button.Box.Rect()
		zoom := (30 + 60*dice.Float64()) / float64(box.Dx())
		looks := []Look{film(dice, photo, box, zoom, "").Look}
		thing := testkit.Must(New(looks))
		all.try(t, "same", name, thing, looks, film(dice, photo, box, zoom, ""))
		all.try(t, "back", name, thing, looks, film(dice, photo, box, 0.6*zoom, ""))
		if last = looks[0].Picture; elsewhere != nil {
			all.try(t, "elsewhere", name, thing, looks, sample{Look: Look{Picture: elsewhere}})
		}
	}
	return all
}

func BenchmarkSweepOfRealLifts(t *testing.B) {
	fmt.Println(lifts(t, 1))
}

func TestRealLiftButtonsAreNotTakenForTheirNeighbours(t *testing.T) {
	all := lifts(t, 30)
	if same := all["same"]; same.placed < same.frames || same.right < same.known-1 || all["back"].misplaced+all["elsewhere"].misplaced > 0 {
		t.Error(all)
	}
}

func TestARealPowerLampIsLikeOnlyItsOwnState(t *testing.T) {
	path := filepath.Join(testkit.Need(t, "TCI_TESTDATA"), "power-led-video", "noise_machine_power_led.mp4")
	video := testkit.Must(perception.OpenFile(path, 0, nil))
	defer video.Close()
	// The box and the states are model-labelled.
	box, dice, all := image.Rect(350, 210, 400, 260), rand.New(rand.NewPCG(*seed, 0)), scores{}
	var shots []sample
	for _, second := range []int{1, 2, 3, 5, 7, 9, 11} {
		state := "unlit"
		if second > 4 && second < 10 {
			state = "lit"
		}
		shots = append(shots, film(dice, testkit.Must(video.At(time.Duration(second)*time.Second)).Image, box, 1, state))
	}
	for _, stored := range []int{1, 4} {
		looks := []Look{shots[stored].Look}
		thing := testkit.Must(New(looks))
		for i, truth := range shots {
			if i != stored {
				all.try(t, "video", looks[0].State, thing, looks, truth)
			}
		}
	}
	if s := all["video"]; s.placed < s.frames || s.right < s.known-1 || s.wrong > 0 {
		t.Error(all)
	}
}
