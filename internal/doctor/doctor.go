// Package doctor is the preflight: it tries each part of a set-up, and says
// what to do about each fault. It takes no lease, so it cannot move the robot,
// and it shows a model drawn pictures only, never the camera's.
package doctor

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"tci/core"
	"tci/core/progress"
	"tci/core/secret"
)

// The statuses of a finding. A run can start with a warning, and not with a failure.
const (
	Pass = "pass"
	Warn = "warn"
	Fail = "fail"
	Skip = "skip"
)

// Finding is the result of one check.
type Finding struct {
	Part string `json:"part"`
	// Name tells a part from others of its kind.
	Name   string `json:"name,omitempty"`
	Check  string `json:"check"`
	Status string `json:"status"`
	Detail string `json:"detail"`
	// Fix says what to do about a warning or a failure.
	Fix string `json:"fix,omitempty"`
	// Facts has the detail's values, for programs.
	Facts map[string]any `json:"facts,omitempty"`
}

type facts = map[string]any

// Doctor prints its findings as they come, and keeps them.
type Doctor struct {
	Printer *progress.Printer
	Secrets secret.Filter
	// States is how many drawn states each model reads, for an estimate of its error rates.
	States int

	Findings []Finding
	// Unusable is true once a camera, model or robot could not be used at all.
	Unusable bool

	part, name string
}

// Count returns the number of findings with the status.
func (d *Doctor) Count(status string) int {
	return len(core.Filter(d.Findings, func(f Finding) bool { return f.Status == status }))
}

func (d *Doctor) begin(part, name string) {
	d.part, d.name = part, d.Secrets.Apply(secret.Mask(name))
	d.Printer.Say(part, d.name)
}

func (d *Doctor) add(f Finding) {
	f.Part, f.Name, f.Detail, f.Fix = d.part, d.name, d.Secrets.Apply(f.Detail), d.Secrets.Apply(f.Fix)
	if f.Status == Pass {
		f.Fix = ""
	}
	d.Findings = append(d.Findings, f)
	d.Printer.Say(map[string]string{Pass: Pass, Skip: Skip, Warn: "WARN", Fail: "FAIL"}[f.Status], f.Check+": "+f.Detail)
	if f.Fix != "" {
		d.Printer.Say("", "→ "+f.Fix)
	}
}

func (d *Doctor) warn(check, detail, fix string) {
	d.add(Finding{Check: check, Status: Warn, Detail: detail, Fix: fix})
}

// fail reports an error. The fix is what follows a semicolon in its text, or else otherwise.
func (d *Doctor) fail(check string, err error, otherwise string) {
	_, unusable := errors.AsType[core.UnusableError](err)
	d.Unusable = d.Unusable || unusable
	detail, fix, has := strings.Cut(err.Error(), "; ")
	if !has {
		fix = otherwise
	}
	// The heading has named the part already.
	if who, rest, ok := strings.Cut(detail, ": "); ok && strings.HasPrefix(who, d.part) {
		detail = rest
	}
	d.add(Finding{Check: check, Status: Fail, Detail: detail, Fix: fix})
}

// Missing reports a part that the config leaves out.
func (d *Doctor) Missing(part, status, fix string) {
	d.begin(part, "none")
	d.add(Finding{Check: "config", Status: status, Detail: "none is named", Fix: fix})
}

// unless returns the status of a check that did not go well, or else Pass.
func unless(well bool, status string) string {
	if well {
		return Pass
	}
	return status
}

// warnOrFail is the status of a fault, by whether a run could live with it.
func warnOrFail(tolerable bool) string {
	if tolerable {
		return Warn
	}
	return Fail
}

func oneIf(right bool) int {
	if right {
		return 1
	}
	return 0
}

func formatDuration(d time.Duration) string {
	switch {
	case d < 10*time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}
