// Command switchset makes 62 questions in SWITCH's layout from the photos of the
// real coffee machine. Their answers follow from its author's labels and state
// machine. The videos are those photos with a made-up camera and finger.
//
//	go run ./internal/testkit/switchset $TCI_TESTDATA/coffee-machine OUT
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

	"tci/internal/testkit"
)

type button struct {
	ID, StateID    int
	X1, Y1, X2, Y2 float64
	Label          string
}

type set struct {
	States []struct {
		Image, Description string
	}
	Buttons     []button
	Transitions []struct{ ButtonID, TargetStateID int }

	from, out string
	random    *rand.Rand
	rows      map[string][]map[string]any
	files     int
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("name the coffee machine's folder, and one to write to")
	}
	s := &set{from: os.Args[1], out: os.Args[2], random: rand.New(rand.NewPCG(1, 1)), rows: map[string][]map[string]any{}}
	check(json.Unmarshal(testkit.Must(os.ReadFile(filepath.Join(s.from, "machine.json"))), s))
	s.questions()
	for folder, rows := range s.rows {
		check(os.WriteFile(filepath.Join(s.out, folder, "vqa.json"), testkit.Must(json.MarshalIndent(map[string]any{"data": rows}, "", " ")), 0o644))
	}
}

func (s *set) button(screen int, label string) button {
	return s.Buttons[slices.IndexFunc(s.Buttons, func(b button) bool { return b.StateID == screen && b.Label == label })]
}

func (s *set) after(b button) int {
	for _, t := range s.Transitions {
		if t.ButtonID == b.ID {
			return t.TargetStateID
		}
	}
	return b.StateID
}

// thing is a question's medium or an option, in each form that it has.
type thing struct {
	words        string
	image, video func(path string)
}

// add takes the right option first, and shuffles them.
func (s *set) add(folder, query string, medium thing, options ...thing) {
	asked, offered, _ := strings.Cut(filepath.Base(folder), "2")
	check(os.MkdirAll(filepath.Join(s.out, folder, "media"), 0o755))
	file := func(t thing, kind string) string {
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

// others returns the right thing, and three of the rest at random.
func others[T any](s *set, right T, all []T, same func(T) bool, as func(T) thing) []thing {
	rest := slices.DeleteFunc(slices.Clone(all), same)
	options := []thing{as(right)}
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
func (s *set) screens(right int) []thing {
	return others(s, right, []int{0, 5, 6, 7, 8, 12, 13}, func(n int) bool { return s.prompt(n) == s.prompt(right) }, s.screen)
}

// presses offers buttons of the same screen, or of others where it has too few.
func (s *set) presses(right button) []thing {
	all := slices.DeleteFunc(slices.Clone(s.Buttons), func(b button) bool { return b.StateID != right.StateID })
	if len(all) < 4 {
		all = append(all, s.button(6, "small"), s.button(7, "back"))
	}
	return others(s, right, all, func(b button) bool { return b == right }, s.press)
}

func (s *set) questions() {
	orders := map[string][]button{
		"make a medium, strong hot chocolate": {s.button(0, "hot beverages"), s.button(5, "hot chocolate"), s.button(6, "medium"), s.button(7, "strong"), s.button(8, "go")},
		"make a large, regular Rainbow's End": {s.button(0, "coffee drinks"), s.button(1, "rainbow's end"), s.button(2, "large"), s.button(3, "regular")},
	}
	const chocolate, coffee = "make a medium, strong hot chocolate", "make a large, regular Rainbow's End"
	for screen := range s.States {
		s.add("vqa_state/img2txt", "What does the machine's screen ask for or report?", s.screen(screen), s.screens(screen)...)
	}
	for _, screen := range []int{1, 2, 3, 5, 6, 7, 9, 10, 12} {
		s.markedPoints(screen)
	}
	const action, outcome = "In the flow of %q, what is the next action?", "In the flow of %q, what does the machine show after the action %q?"
	for _, goal := range []string{chocolate, coffee} {
		for _, b := range orders[goal] {
			s.add("action/img2txt", fmt.Sprintf(action, goal), s.screen(b.StateID), s.presses(b)...)
			s.add("final_state/img2txt", fmt.Sprintf(outcome, goal, s.press(b).words), s.screen(b.StateID), s.screens(s.after(b))...)
		}
	}
	steps := orders[chocolate]
	// A video that ends on a step's screen shows the press before it.
	arriving := func(i int) thing {
		return thing{image: s.screen(steps[i].StateID).image, video: s.use(steps[i-1]).video}
	}
	for i, form := range []string{"img2video", "video2txt", "video2video"} {
		s.add("action/"+form, fmt.Sprintf(action, chocolate), arriving(i+1), s.presses(steps[i+1])...)
	}
	for i, form := range []string{"img2img", "video2txt", "video2img"} {
		s.add("final_state/"+form, fmt.Sprintf(outcome, chocolate, s.press(steps[i+2]).words), arriving(i+2), s.screens(s.after(steps[i+2]))...)
	}
	var goals []thing
	for _, b := range []button{s.button(0, "gourmet drinks"), s.button(0, "coffee drinks"), s.button(0, "hot beverages"), s.button(8, "cancel")} {
		goals = append(goals, thing{words: "Choose " + b.Label})
	}
	s.add("vqa_task/video2txt", "What is the person's goal in this video?", s.use(s.button(0, "gourmet drinks")), goals...)
	for _, form := range []string{"img2txt", "img2txt", "img2txt", "img2video", "video2txt", "video2video"} {
		start := s.button([]int{8, 4}[s.random.IntN(2)], "go")
		s.add("verification_action/"+form, `In the flow of "get a drink", how should the result of the action "press go" be checked, without changing it?`, s.press(start),
			thing{words: "Wait, and watch the screen", video: s.screen(13).video}, s.press(s.button(start.StateID, "cancel")), s.press(s.button(0, "gourmet drinks")), s.press(s.button(7, "back")))
	}
	for i, form := range []string{"img2txt", "img2txt", "img2txt", "img2txt", "img2txt", "img2img", "video2txt", "video2img"} {
		b := steps[i%len(steps)]
		s.add("verification_state/"+form, fmt.Sprintf("In the flow of %q, which state would show that the action %q worked?", chocolate, s.press(b).words), s.press(b), s.screens(s.after(b))...)
	}
}
