package campaign

import (
	"math"

	"tci/core"
	"tci/core/ledger"
)

// Table is what --json prints, and summary.json.
type Table struct {
	Name    string `json:"name"`
	Seed    int    `json:"seed"`
	Planned int    `json:"planned"`
	Done    int    `json:"done"`
	// Conditions has a row for each condition, and Goals a row for each goal under each condition.
	Conditions  []Row        `json:"conditions"`
	Goals       []Row        `json:"goals"`
	Differences []Difference `json:"differences"`

	trials []Trial
}

// Row sums up some trials.
type Row struct {
	Condition string `json:"condition"`
	Goal      string `json:"goal,omitempty"`
	Trials    int    `json:"trials"`
	// Success and Achieved are of the trials with a working control. A success was achieved and verified.
	Success       Share `json:"success"`
	Achieved      Share `json:"achieved"`
	FalseVerified Share `json:"false_verified"`
	FalseFailed   Share `json:"false_failed"`
	DeadFailed    Share `json:"dead_failed"`
	// CutShort are among the Unknown.
	Unknown  int `json:"unknown"`
	CutShort int `json:"cut_short"`
	NoTruth  int `json:"no_truth"`
	// The means leave out the trials that were cut short.
	Seconds    Mean `json:"seconds"`
	ModelCalls Mean `json:"model_calls"`
	Metres     Mean `json:"metres"`
}

// Share has its 95% Wilson interval, in percent, unless it is a share of no trials.
type Share struct {
	Count    int         `json:"count"`
	Of       int         `json:"of"`
	Interval *[2]float64 `json:"interval"`
}

// Mean has its 95% interval, if it is of two values or more.
type Mean struct {
	Value    float64     `json:"mean"`
	Of       int         `json:"of"`
	Interval *[2]float64 `json:"interval"`
}

// Difference is the second condition less the first, over the pairs of trials with one goal and repeat.
type Difference struct {
	First  string `json:"first"`
	Second string `json:"second"`
	// Success is in points, with Bonett and Price's interval. P is the exact McNemar test's.
	Success    Mean    `json:"success"`
	OnlyFirst  int     `json:"only_first"`
	OnlySecond int     `json:"only_second"`
	P          float64 `json:"p"`
	Seconds    Mean    `json:"seconds"`
	ModelCalls Mean    `json:"model_calls"`
	Metres     Mean    `json:"metres"`
}

func (t Trial) achieved() bool { return t.Achieved != nil && *t.Achieved }
func (t Trial) success() bool  { return t.achieved() && t.Verdict == core.Verified }

// scored is true if it is known whether a trial with a working control was a success. A trial that was cut short is no success.
func (t Trial) scored() bool { return !t.Dead && (t.Achieved != nil || t.CutShort) }

// Table sums up the trials that are over.
func (r *Results) Table() *Table {
	over := r.Trials[:r.Done()]
	table := &Table{Name: r.File.Name, Seed: r.File.Seed, Planned: len(r.Trials), Done: len(over), Differences: []Difference{}, trials: over}
	under := make([][]Trial, len(r.File.Conditions))
	for _, t := range over {
		under[t.condition] = append(under[t.condition], t)
	}
	for c, condition := range r.File.Conditions {
		table.Conditions = append(table.Conditions, rowOf(condition.Name, "", under[c]))
		for earlier := range c {
			table.Differences = append(table.Differences, difference(r.File.Conditions[earlier].Name, condition.Name, under[earlier], under[c]))
		}
	}
	for g, goal := range r.File.Goals {
		for c, condition := range r.File.Conditions {
			own := core.Filter(under[c], func(t Trial) bool { return t.goal == g })
			table.Goals = append(table.Goals, rowOf(condition.Name, goal.Name, own))
		}
	}
	return table
}

func rowOf(condition, goal string, trials []Trial) Row {
	row := Row{Condition: condition, Goal: goal, Trials: len(trials)}
	var seconds, calls, metres []float64
	for _, t := range trials {
		known := t.Achieved != nil
		row.Success.add(t.scored(), t.success())
		row.Achieved.add(known && !t.Dead, t.achieved())
		row.FalseVerified.add(known, t.Verdict == core.Verified && !t.achieved())
		row.FalseFailed.add(known, t.achieved() && (t.Verdict == core.Failed || t.Verdict == core.Impossible))
		row.DeadFailed.add(t.Dead && (known || t.CutShort) && !t.achieved(), t.Verdict == core.Failed)
		row.Unknown += one(t.Verdict == core.Unknown)
		row.CutShort += one(t.CutShort)
		row.NoTruth += one(!known)
		if !t.CutShort {
			seconds, calls, metres = append(seconds, t.Seconds), append(calls, float64(t.ModelCalls)), append(metres, t.Metres)
		}
	}
	row.Seconds, row.ModelCalls, row.Metres = amount(seconds), amount(calls), amount(metres)
	return row
}

func one(is bool) int {
	if is {
		return 1
	}
	return 0
}

func (s *Share) add(counts, is bool) {
	if counts {
		s.Count, s.Of = s.Count+one(is), s.Of+1
		s.Interval = new(ledger.Wilson(s.Count, s.Of))
	}
}

func meanOf(values []float64) Mean {
	mean, half := ledger.MeanInterval(values)
	m := Mean{Value: ledger.Rounded(mean), Of: len(values)}
	if len(values) > 1 {
		m.Interval = &[2]float64{ledger.Rounded(mean - half), ledger.Rounded(mean + half)}
	}
	return m
}

// amount is meanOf for values that cannot be negative, so the interval stops at zero.
func amount(values []float64) Mean {
	m := meanOf(values)
	if m.Interval != nil {
		m.Interval[0] = max(0, m.Interval[0])
	}
	return m
}

// difference pairs the trials by index, since each goal of each repeat has all of its conditions in a row.
func difference(firstName, secondName string, first, second []Trial) Difference {
	d := Difference{First: firstName, Second: secondName}
	var seconds, calls, metres []float64
	for i := range min(len(first), len(second)) {
		a, b := first[i], second[i]
		if a.scored() && b.scored() {
			d.Success.Of++
			d.OnlyFirst += one(a.success() && !b.success())
			d.OnlySecond += one(b.success() && !a.success())
		}
		if !a.CutShort && !b.CutShort {
			seconds, metres = append(seconds, b.Seconds-a.Seconds), append(metres, b.Metres-a.Metres)
			calls = append(calls, float64(b.ModelCalls-a.ModelCalls))
		}
	}
	if pairs := d.Success.Of; pairs > 0 {
		d.Success.Value = ledger.Percent(d.OnlySecond-d.OnlyFirst, pairs)
		d.Success.Interval = new(ledger.Paired(d.OnlyFirst, d.OnlySecond, pairs))
	}
	d.P, d.Seconds, d.ModelCalls, d.Metres = mcNemar(d.OnlyFirst, d.OnlySecond), meanOf(seconds), meanOf(calls), meanOf(metres)
	return d
}

// mcNemar is the two-sided chance that a fair coin splits the discordant pairs so unevenly.
func mcNemar(a, b int) float64 {
	n := float64(a + b)
	tail, logTerm := 0.0, -n*math.Ln2
	for k := range min(a, b) + 1 {
		tail += math.Exp(logTerm)
		logTerm += math.Log((n - float64(k)) / float64(k+1))
	}
	return min(1, 2*tail)
}
