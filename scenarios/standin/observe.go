package standin

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tci/core"
	"tci/planner"
	"tci/scenarios/sim"
)

// report is what the history says of a check: whether its subject was as expected.
type report struct {
	check core.Check
	met   bool
}

// misfit returns a count of the observations that contradict a state: the things that
// are legible in the picture, as this reader takes them to be, and the reports.
func (a answerer) misfit(scene sim.Scene, reports []report) func(map[string]string) int {
	observed := map[string]string{}
	for _, s := range inView(scene, core.Box{}) {
		if !s.Face && s.legible() {
			observed[identity(s.Object)] = a.readState(scene, s, planner.Question{})
		}
	}
	return func(values map[string]string) int {
		fitting, supposed := map[string]bool{}, scene.In(values)
		for _, thing := range supposed.Objects() {
			if state, ok := observed[identity(thing)]; ok && state == stateOf(thing.Element) {
				fitting[identity(thing)] = true
			}
		}
		wrong := len(observed) - len(fitting)
		for _, r := range reports {
			wrong += oneIf(a.solver.appearanceOf(supposed).meets(r.check) != r.met)
		}
		return wrong
	}
}

// contradictions is misfit for a time of which the planner saw no picture, and knows only that some checks were met.
func (a answerer) contradictions(scene sim.Scene, met []core.Check) func(map[string]string) int {
	return func(values map[string]string) int {
		return oneIf(!a.solver.appearanceOf(scene.In(values)).meetsAll(met))
	}
}

// stepsTaken counts how many of the listed steps the history names in turn. It also returns the lines from the last of them on.
func stepsTaken(lines []string, listed []planner.Step) (taken int, since []string) {
	since = lines
	for i, line := range lines {
		if taken < len(listed) && strings.Contains(line, ", "+listed[taken].Action.String()+":") {
			if taken++; taken > 1 {
				since = lines[i:]
			}
		}
	}
	return taken, since
}

// The history is prose for a model, so these take its gist and rely on no set phrase.
var (
	quotation = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	denial    = regexp.MustCompile(`(?i)\b(not|never|cannot|refused|withheld|skipped|nobody)\b`)
	clauseEnd = regexp.MustCompile(`[.;](\s|$)`)
)

// denies reports whether the clause that names an action says that it was not carried out.
func denies(lines []string, action core.Action) bool {
	return slices.ContainsFunc(lines, func(line string) bool {
		before, after, named := strings.Cut(line, action.String())
		clause := before + " " + clauseEnd.Split(quotation.ReplaceAllString(after, ""), 2)[0]
		return named && denial.MatchString(clause)
	})
}

// reportsIn takes, for each check, the last thing that is quoted in a line about its subject as its reading.
func reportsIn(lines []string, checks []core.Check) (reports []report) {
	for _, check := range checks {
		reading := ""
		for _, line := range lines {
			if !core.Mentions(line, check.Subject) && !strings.Contains(line, check.String()) {
				continue
			}
			for _, quoted := range quotation.FindAllString(strings.ReplaceAll(line, check.String(), ""), -1) {
				if text, err := strconv.Unquote(quoted); err == nil && !core.Mentions(text, check.Subject) {
					reading = text
				}
			}
		}
		if reading != "" && reading != core.CannotTell && check.Cue != core.Brightness && check.Cue != core.Sound {
			reports = append(reports, report{check, expects(check, reading)})
		}
	}
	return reports
}
