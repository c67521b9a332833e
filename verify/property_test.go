package verify

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"tci/core"
)

func TestWhatLooksTheSameIsNeverAChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		check := words
		check.Change = rapid.Bool().Draw(t, "change")
		s := sessionOf(check, seen{compared(check, core.Same, -9, 0.5)}, declined)
		for i := range rapid.IntRange(0, 12).Draw(t, "readings") {
			answer := rapid.SampledFrom([]string{"End", "End", "0:20"}).Draw(t, "answer")
			s.add(seen{read(answer, rapid.IntRange(0, 7).Draw(t, "viewpoint"), float64(2*i-3))})
		}
		if verdict, _ := Decide(s.Findings()); verdict == core.Verified {
			t.Fatalf("verified on %+v", s.Case(0))
		}
	})
}

func TestAReaderWithOneAnswerDecidesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		answer := rapid.SampledFrom(door.Answers).Draw(t, "answer")
		s := sessionOf(door, declined)
		for i := range rapid.IntRange(0, 10).Draw(t, "readings") {
			e := read(answer, rapid.IntRange(0, 7).Draw(t, "viewpoint"), float64(2*i-4))
			s.add(seen{turned(e, rapid.SampledFrom([]string{"", answer, core.CannotTell}).Draw(t, "turned"))})
		}
		if finding := s.Findings()[0]; finding.Status != Open {
			t.Fatalf("%s: %s", finding.Status, finding.Reason)
		}
	})
}

func TestAVerdictAlwaysHasItsEvidence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := sessionOf(words, seen{measured("12:00", 0, -9)}, declined)
		for i := range rapid.IntRange(0, 8).Draw(t, "answers") {
			source := rapid.SampledFrom([]func(string, int, float64) core.Evidence{read, measured}).Draw(t, "source")
			answer := rapid.SampledFrom([]string{"End", "0:20", core.CannotTell}).Draw(t, "answer")
			s.add(seen{source(answer, rapid.IntRange(0, 3).Draw(t, "viewpoint"), float64(i))})
		}
		f := s.Findings()[0]
		sound := func(answer string) bool {
			given := core.Filter(f.Evidence, func(e core.Evidence) bool { return e.Answer == answer })
			return viewpointsOf(given) >= 3 || slices.ContainsFunc(given, func(e core.Evidence) bool { return e.Measured })
		}
		overdue := len(f.Evidence) > 0 && !f.Evidence[len(f.Evidence)-1].Captured.Before(f.Deadline())
		if (f.Status == Met && !sound("End")) || (f.Status == Unmet && (!sound("0:20") || !overdue)) {
			t.Fatalf("%s on %+v", f.Status, f.Evidence)
		}
	})
}

// Whatever the sources answer, a session comes to an end, and it leaves its log as it was given.
func TestASessionEndsAndOnlyGrows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		check := rapid.SampledFrom([]core.Check{lamp, door, words}).Draw(t, "check")
		check.For = rapid.SampledFrom([]float64{0, 10}).Draw(t, "for")
		answer := rapid.SampledFrom(slices.Concat(check.Answers, check.Expect, []string{"0:20", core.CannotTell}))
		s, now, viewpoint, given := sessionOf(check), 0.0, 0, 0
		var last core.Evidence
		for requests := 0; ; requests++ {
			request := s.Next(at(now), true)
			if request.Need == Nothing {
				break
			}
			if requests > 300 {
				t.Fatalf("it goes on asking for %d: %+v", request.Need, s.Findings()[0])
			}
			switch request.Need {
			case Wait:
				now = max(now, request.Until.Sub(acted).Seconds())
				s.resume(now)
				continue
			case Measure, Move:
				if now, viewpoint = now+1, viewpoint+1; request.Need == Move && rapid.IntRange(0, 9).Draw(t, "blocked") == 0 {
					s.Append(Entry{Mark: Exhausted})
					continue
				}
				last = measured(core.CannotTell, viewpoint, now)
			case Read:
				last = read(answer.Draw(t, "reading"), viewpoint, last.Captured.Sub(acted).Seconds())
			case ReadNegated:
				last = turned(last, answer.Draw(t, "wrong"))
			case Watch:
				now += 5
				last = watched(rapid.SampledFrom([]string{core.Steady, core.Blinking, core.CannotTell}).Draw(t, "watch"), viewpoint, now)
			case ReadBlank:
				s.add(blanks(answer.Draw(t, "blank")))
				continue
			}
			s.add(seen{last})
			given++
		}
		if kept := len(s.Case(0).Evidence); kept != given {
			t.Fatalf("%d of %d answers are kept", kept, given)
		}
	})
}
