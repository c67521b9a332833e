// Package report turns a run's record into one HTML page. It reads only the record.
package report

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"tci/core"
	"tci/internal/record"
	"tci/planner"
	"tci/planner/lmm"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	style string

	pageTemplate = template.Must(template.New("page").Funcs(template.FuncMap{
		"seconds": seconds, "style": func() template.CSS { return template.CSS(style) },
	}).Parse(pageSource))
)

// Page is a run, as it is shown.
type Page struct {
	Name, Goal, Build string
	Began             time.Time
	Armed             bool
	Roles             planner.Roles
	// Verdict is empty if the record has none, and Reason then says why.
	Verdict  core.Verdict
	Reason   string
	Warnings []string
	Label    *record.Label
	// Truth says whether the goal was really achieved, if the run was simulated.
	Truth   *bool
	Answers map[string]int
	Calls   int
	Tokens  lmm.Tokens
	Time    spent
	Checks  []finding
	Actions []interaction
	Steps   []*step
	Images  *pictureSet
}

// Of reads the run in a folder.
func Of(dir string) (*Page, error) {
	events, err := record.Read(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is no run record: it has no events.jsonl; name one run's folder", dir)
	} else if err != nil {
		return nil, err
	}
	files, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = files.Close() }()
	whole, _ := filepath.Abs(dir) // Only for the name.
	p := &Page{Name: filepath.Base(cmp.Or(whole, dir)), Images: &pictureSet{files: files.FS(), byName: map[string]*picture{}}}
	if p.Label, err = record.ReadLabel(dir); err != nil {
		p.Warnings = append(p.Warnings, err.Error())
	}
	for _, events := range bySteps(events) {
		p.addStep(events)
	}
	if p.Verdict == "" {
		p.explainEnd(record.Open(dir))
	}
	if p.Images.missing > 0 {
		const warning = "Pictures that are missing, damaged or past the limit of %d MB: %d."
		p.Warnings = append(p.Warnings, fmt.Sprintf(warning, maxBytes>>20, p.Images.missing))
	}
	return p, nil
}

func (p *Page) explainEnd(goingOn bool) {
	if goingOn {
		p.Reason = "The run is still going on."
		return
	}
	p.Reason = "The record ends with no verdict: the program crashed, was killed or lost power."
	for _, step := range p.Steps {
		for _, command := range step.Commands {
			if command.Status == noResult {
				const warning = "The command “%s” has no result, and may have run. Look at the device before you try again."
				p.Warnings = append(p.Warnings, fmt.Sprintf(warning, command.Action))
			}
		}
	}
}

// Write writes the page of the run in a folder.
func Write(w io.Writer, dir string) error {
	page, err := Of(dir)
	if err != nil {
		return err
	}
	return page.Write(w)
}

// Write writes the page.
func (p *Page) Write(w io.Writer) error { return pageTemplate.Execute(w, p) }

// spent is where the time went, in seconds. Other is looking, waiting for an effect, and waiting for people.
type spent struct{ Model, Robot, Total float64 }

// Other is the rest.
func (s spent) Other() float64 { return max(0, s.Total-s.Model-s.Robot) }

func seconds(s float64) string {
	if s >= 120 {
		return fmt.Sprintf("%d min %d s", int(s)/60, int(s)%60)
	}
	return fmt.Sprintf("%.1f s", s)
}

// Achieved words the simulator's truth, or is empty.
func (p *Page) Achieved() string {
	switch {
	case p.Truth == nil:
		return ""
	case *p.Truth:
		return "The goal was achieved."
	}
	return "The goal was NOT achieved."
}
