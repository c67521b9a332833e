// Command switchset makes 62 questions in SWITCH's layout from the photos of the
// real coffee machine. Their answers follow from its author's labels and state
// machine. The videos are those photos with a made-up camera and finger.
//
//	go run ./scenarios/switchset $TCI_TESTDATA/coffee-machine OUT
package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tci/core"
	"tci/internal/testkit"
	"tci/scenarios/vizlens"
)

type button = vizlens.Button

type set struct {
	*vizlens.Machine
	from, out string
	random    *rand.Rand
	rows      map[string][]map[string]any
	files     int
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("name the coffee machine's folder, and one to write to")
	}
	s := &set{from: os.Args[1], out: os.Args[2], random: rand.New(rand.NewPCG(1, 1)), rows: map[string][]map[string]any{}}
	s.Machine = testkit.Must(vizlens.Read(filepath.Join(s.from, "machine.json")))
	s.questions()
	for folder, rows := range s.rows {
		list := testkit.Must(json.MarshalIndent(map[string]any{"data": rows}, "", " "))
		testkit.Check(os.WriteFile(filepath.Join(s.out, folder, "vqa.json"), list, 0o644))
	}
}

func (s *set) button(screen int, label string) button {
	return s.Buttons[slices.IndexFunc(s.Buttons, func(b button) bool { return b.StateID == screen && b.Label == label })]
}

func (s *set) after(b button) int {
	screen, _ := s.Target(b)
	return screen
}

// item is what a question shows or offers, in each form that it has. The functions write its picture and its video.
type item struct {
	words        string
	image, video func(path string)
}

// add takes the right option first, and shuffles them.
func (s *set) add(folder, query string, medium item, options ...item) {
	asked, offered, _ := strings.Cut(filepath.Base(folder), "2")
	testkit.Check(os.MkdirAll(filepath.Join(s.out, folder, "media"), 0o755))
	file := func(t item, kind string) string {
		s.files++
		name := fmt.Sprintf("media/%d.%s", s.files, map[string]string{"img": "jpg", "video": "mp4"}[kind])
		map[string]func(string){"img": t.image, "video": t.video}[kind](filepath.Join(s.out, folder, name))
		return name
	}
	row := map[string]any{"id": len(s.rows[folder]), "query_" + asked + "_path": file(medium, asked)}
	var files []string
	for place, i := range s.random.Perm(4) {
		letter := string(rune('A' + place))
		if i == 0 {
			row["GT"] = letter
		}
		if offered == "txt" {
			query += fmt.Sprintf("\n%s. %s", letter, options[i].words)
		} else {
			files = append(files, file(options[i], offered))
			row["option_"+offered+"s_path"] = files
		}
	}
	row["query"], s.rows[folder] = query, append(s.rows[folder], row)
}

// others returns the right option, and three of the rest at random.
func others[T any](s *set, right T, all []T, same func(T) bool, as func(T) item) []item {
	rest := slices.DeleteFunc(slices.Clone(all), same)
	options := []item{as(right)}
	for _, i := range s.random.Perm(len(rest))[:3] {
		options = append(options, as(rest[i]))
	}
	return options
}

// prompt is what a screen asks for, without its menu's name.
func (s *set) prompt(screen int) string {
	menu, prompt, _ := strings.Cut(s.States[screen].Description, ", ")
	return cmp.Or(prompt, menu)
}

// screens offers one screen for each kind of prompt.
func (s *set) screens(right int) []item {
	return others(s, right, []int{0, 5, 6, 7, 8, 12, 13}, func(n int) bool { return s.prompt(n) == s.prompt(right) }, s.screen)
}

// presses offers buttons of the same screen, or of others where it has too few.
func (s *set) presses(right button) []item {
	all := slices.DeleteFunc(slices.Clone(s.Buttons), func(b button) bool { return b.StateID != right.StateID })
	if len(all) < 4 {
		all = append(all, s.button(6, "small"), s.button(7, "back"))
	}
	return others(s, right, all, func(b button) bool { return b == right }, s.press)
}

func (s *set) questions() {
	const chocolate, coffee = "make a medium, strong hot chocolate", "make a large, regular Rainbow's End"
	orders := map[string][]button{
		chocolate: {
			s.button(0, "hot beverages"), s.button(5, "hot chocolate"), s.button(6, "medium"), s.button(7, "strong"), s.button(8, "go"),
		},
		coffee: {s.button(0, "coffee drinks"), s.button(1, "rainbow's end"), s.button(2, "large"), s.button(3, "regular")},
	}
	for screen := range s.States {
		s.add("vqa_state/img2txt", "What does the machine's screen ask for or report?", s.screen(screen), s.screens(screen)...)
	}
	for _, screen := range []int{1, 2, 3, 5, 6, 7, 9, 10, 12} {
		s.markedPoints(screen)
	}
	const (
		action  = "In the flow of %q, what is the next action?"
		outcome = "In the flow of %q, what does the machine show after the action %q?"
		plan    = `In the flow of "get a drink", how should the result of the action "press go" be checked, without changing it?`
		proof   = "In the flow of %q, which state would show that the action %q worked?"
	)
	for _, goal := range []string{chocolate, coffee} {
		for _, b := range orders[goal] {
			s.add("action/img2txt", fmt.Sprintf(action, goal), s.screen(b.StateID), s.presses(b)...)
			s.add("final_state/img2txt", fmt.Sprintf(outcome, goal, s.press(b).words), s.screen(b.StateID), s.screens(s.after(b))...)
		}
	}
	steps := orders[chocolate]
	// A video that ends on a step's screen shows the press before it.
	arriving := func(i int) item {
		return item{image: s.screen(steps[i].StateID).image, video: s.use(steps[i-1]).video}
	}
	for i, form := range []string{"img2video", "video2txt", "video2video"} {
		s.add("action/"+form, fmt.Sprintf(action, chocolate), arriving(i+1), s.presses(steps[i+1])...)
	}
	for i, form := range []string{"img2img", "video2txt", "video2img"} {
		b := steps[i+2]
		s.add("final_state/"+form, fmt.Sprintf(outcome, chocolate, s.press(b).words), arriving(i+2), s.screens(s.after(b))...)
	}
	goals := core.Map([]string{"gourmet drinks", "coffee drinks", "hot beverages", "cancel"}, func(label string) item {
		return item{words: "Choose " + label}
	})
	s.add("vqa_task/video2txt", "What is the person's goal in this video?", s.use(s.button(0, "gourmet drinks")), goals...)
	for _, form := range []string{"img2txt", "img2txt", "img2txt", "img2video", "video2txt", "video2video"} {
		start := s.button([]int{8, 4}[s.random.IntN(2)], "go")
		s.add("verification_action/"+form, plan, s.press(start), item{words: "Wait, and watch the screen", video: s.screen(13).video},
			s.press(s.button(start.StateID, "cancel")), s.press(s.button(0, "gourmet drinks")), s.press(s.button(7, "back")))
	}
	for i, form := range []string{"img2txt", "img2txt", "img2txt", "img2txt", "img2txt", "img2img", "video2txt", "video2img"} {
		b := steps[i%len(steps)]
		s.add("verification_state/"+form, fmt.Sprintf(proof, chocolate, s.press(b).words), s.press(b), s.screens(s.after(b))...)
	}
}
