package eval

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"tci/core/ledger"
)

// Comparison is B against A, on the questions that both have scored.
type Comparison struct {
	A Settings `json:"a"`
	B Settings `json:"b"`
	Paired
	Groups map[string]*Paired `json:"groups"`
	// Unpaired counts the questions that only one of the two runs has scored.
	Unpaired int `json:"unpaired"`
}

// Paired counts the questions that each of two runs gets right, and those that only one of them does.
type Paired struct {
	N        int `json:"n"`
	CorrectA int `json:"correct_a"`
	CorrectB int `json:"correct_b"`
	OnlyA    int `json:"only_a"`
	OnlyB    int `json:"only_b"`
	// Difference is B less A, in points of percent, with its 95% interval.
	Difference float64    `json:"difference"`
	Interval   [2]float64 `json:"interval"`
}

func (p *Paired) add(a, b bool) {
	p.N, p.CorrectA, p.CorrectB = p.N+1, p.CorrectA+count(a), p.CorrectB+count(b)
	p.OnlyA, p.OnlyB = p.OnlyA+count(a && !b), p.OnlyB+count(b && !a)
	p.Difference, p.Interval = ledger.Percent(p.OnlyB-p.OnlyA, p.N), ledger.Paired(p.OnlyA, p.OnlyB, p.N)
}

// Compare pairs the results in two folders.
func Compare(first, second string) (c *Comparison, err error) {
	a, err := openStore(first)
	if err != nil {
		return nil, err
	}
	b, err := openStore(second)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, a.close(), b.close()) }()
	if a.Benchmark != b.Benchmark {
		return nil, fmt.Errorf("%s is of %s and %s of %s; compare results of one benchmark", first, a.Benchmark, second, b.Benchmark)
	}
	c = &Comparison{A: a.Settings, B: b.Settings, Groups: map[string]*Paired{}}
	for range b.results(result.scored) {
		c.Unpaired++
	}
	for r := range a.results(result.scored) {
		other, ok := b.get(r.key())
		if !ok || !other.scored() || !r.sameQuestion(other.heading) {
			c.Unpaired++
			continue
		}
		c.Unpaired-- // It was counted above, among B's.
		if c.Groups[r.Group] == nil {
			c.Groups[r.Group] = &Paired{}
		}
		for _, p := range []*Paired{&c.Paired, c.Groups[r.Group]} {
			p.add(a.grade(r).correct, b.grade(other).correct)
		}
	}
	if c.N == 0 {
		return nil, fmt.Errorf("%s and %s have no scored question in common", first, second)
	}
	return c, nil
}

// Print writes the comparison for a terminal.
func (c *Comparison) Print(w io.Writer) error {
	t := newTable("A: "+c.A.name()+"; B: "+c.B.name(), "n", "A", "B", "only A", "only B", "B - A", "95% interval")
	add := func(name string, p *Paired) {
		t.add(name, p.N, ledger.Percent(p.CorrectA, p.N), ledger.Percent(p.CorrectB, p.N), p.OnlyA, p.OnlyB,
			fmt.Sprintf("%+.2f", p.Difference), fmt.Sprintf("%+.1f to %+.1f", p.Interval[0], p.Interval[1]))
	}
	for _, group := range slices.Sorted(maps.Keys(c.Groups)) {
		if len(c.Groups) > 1 {
			add(group, c.Groups[group])
		}
	}
	add("all", &c.Paired)
	var notes []string
	if c.Interval[0] <= 0 && c.Interval[1] >= 0 {
		notes = append(notes, "The interval holds zero, so these questions do not show that either is better.")
	}
	if c.Unpaired > 0 {
		notes = append(notes, fmt.Sprintf("%d questions that only one has scored are left out.", c.Unpaired))
	}
	return printAll(w, []table{t}, notes)
}
