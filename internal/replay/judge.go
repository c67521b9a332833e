package replay

import (
	"errors"
	"fmt"
	"slices"

	"tci/core"
	"tci/internal/record"
	"tci/verify"
)

var errNoExpectation = errors.New("a check expects nothing")

func expectsNothing(check core.Check) bool { return len(check.Expect) == 0 }

func (r *rerun) open(session *record.Session) error {
	if slices.ContainsFunc(session.Checks, expectsNothing) {
		return errNoExpectation
	}
	r.sessions[session.Session] = verify.NewSession(session.Checks, session.Standard)
	return nil
}

// append adds an entry to its session. It ignores session 0, which marks a record that keeps no sessions.
func (r *rerun) append(number int, entry verify.Entry) error {
	session := r.sessions[number]
	switch {
	case number == 0:
	case session == nil:
		return fmt.Errorf("it belongs to session %d, which was never opened", number)
	default:
		session.Append(entry)
	}
	return nil
}

// judgeAgain judges again the evidence behind one session's findings. In a record with no sessions, the findings carry their evidence.
func (r *rerun) judgeAgain(recorded []verify.Finding) (findings []verify.Finding, err error) {
	for _, f := range recorded {
		if expectsNothing(f.Check) {
			return nil, errNoExpectation
		}
		if session := r.sessions[f.Session]; session != nil {
			return session.Findings(), nil
		}
		findings = append(findings, f.Judge())
	}
	return findings, nil
}

func (r *rerun) rejudge(recorded []verify.Finding) (decisions []Decision, err error) {
	findings, err := r.judgeAgain(recorded)
	if len(recorded) > 0 {
		r.findings[recorded[0].Session] = findings
	}
	word := func(findings []verify.Finding, i int) string {
		if i >= len(findings) {
			return "no such finding"
		}
		return fmt.Sprintf("%s: %s", findings[i].Status, findings[i].Check)
	}
	for i := range max(len(findings), len(recorded)) {
		decisions = append(decisions, Decision{Kind: "finding", Replayed: word(findings, i), Recorded: word(recorded, i)})
	}
	return decisions, err
}

func (r *rerun) redecide(summary *record.Summary) ([]Decision, error) {
	var findings []verify.Finding
	for i, f := range summary.Checks {
		switch {
		case expectsNothing(f.Check):
			return nil, errNoExpectation
		case f.Session == 0:
			findings = append(findings, f.Judge())
		case i == 0 || summary.Checks[i-1].Session != f.Session:
			findings = append(findings, r.findings[f.Session]...)
		}
	}
	r.Verdict, r.Recorded = summary.Verdict, summary.Verdict
	// A run that was stopped, or gave up, has a verdict that its evidence did not give.
	if then, _ := verify.Decide(summary.Checks); then == summary.Verdict {
		r.Verdict, _ = verify.Decide(findings)
	}
	return []Decision{{Kind: "verdict", Replayed: string(r.Verdict), Recorded: string(r.Recorded)}}, nil
}
