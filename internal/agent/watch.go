package agent

import (
	"fmt"
	"slices"
	"time"

	"tci/core"
	"tci/verify"
)

// watch is a check that is being gathered evidence for.
type watch struct {
	verify.Case
	// origin is the check as it was given. A sector is one heading of one that must hold everywhere.
	origin *core.Check
	sector bool
	// crop is where its subject was found, on this place. It holds until the robot next moves.
	crop      core.Box
	cropSince time.Time
	place     *place
	// known is its place by the memory. like has the pictures and readings that it was like in an epoch.
	known     *place
	like      []string
	likeEpoch int
	views     []view
	// literal is true where the very words are needed, and not only whether they are as expected.
	literal bool
	// about has the place that each piece of evidence is about, by its frame and crop.
	about    map[cropped]*place
	pictures []picture
	compared []comparison
	// restless is true once events have ended a wait for it, and extended once its deadline was put off.
	restless, extended bool
	// early is evidence that met the check sooner than seemed likely.
	early []core.Evidence
	// judged is true once it has been through a verification.
	judged bool
	// stirred is when something last happened to it during a wait.
	stirred time.Time
}

type cropped struct {
	captured time.Time
	crop     core.Box
}

func watchesOf(checks []core.Check) []*watch {
	var watches []*watch
	for _, check := range checks {
		watches = append(watches, &watch{Case: verify.Case{Check: check}, origin: &check, about: map[cropped]*place{}})
	}
	return watches
}

func changing(watches []*watch) []*watch {
	return slices.DeleteFunc(slices.Clone(watches), func(w *watch) bool { return !w.Check.Change })
}

// latest returns the newest answer since the action. A comparison is none.
func (w *watch) latest() (core.Evidence, bool) {
	for _, e := range slices.Backward(w.Evidence) {
		if e.Compared == "" {
			return e, true
		}
	}
	return core.Evidence{Answer: core.CannotTell}, false
}

func (w *watch) visible() bool {
	last, _ := w.latest()
	return last.Answer != core.CannotTell
}

// located is true if the subject was in the last frame, legible or not.
func (w *watch) located() bool { return w.visible() || w.place != nil || !w.hasSubject() }

func (w *watch) hasSubject() bool { return w.Check.Cue != core.Brightness && w.Check.Cue != core.Sound }

// restate gives all evidence the present standing of its place.
func (w *watch) restate() {
	for _, list := range [][]core.Evidence{w.Baseline, w.Evidence} {
		for i, e := range list {
			if at := w.about[cropped{e.Captured, e.Crop}]; at != nil {
				list[i].Place = at.standing()
			}
		}
	}
}

func (r *run) fixChecks(checks []core.Check, source string) error {
	r.watches = watchesOf(checks)
	for _, check := range checks {
		r.Say("success", check.String())
	}
	return r.Record.Write("checks", map[string]any{"source": source, "checks": checks})
}

func (r *run) judge(watches []*watch) ([]verify.Finding, error) {
	var findings []verify.Finding
	for _, w := range watches {
		finding := w.Judge()
		findings = append(findings, finding)
		r.Say(string(finding.Status), fmt.Sprintf("%s (%s)", w.Check, finding.Reason))
	}
	return findings, r.Record.Write("findings", findings)
}
