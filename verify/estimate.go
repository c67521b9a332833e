package verify

import (
	"math"

	"tci/core"
	"tci/core/ledger"
)

// The bounds of a reader's error rates. No sample can show a lower rate than the least, and the most is close to guessing.
const LeastErrorRate, MostErrorRate = 0.005, 0.45

// ReaderScore counts a reader's answers about states that are known.
type ReaderScore struct {
	// States counts the known states that the reader was asked about, and Persistent those for which every answer was wrong.
	States     int `json:"states"`
	Persistent int `json:"persistent"`
	// Readings counts the answers about the remaining states, one from each viewpoint, and Fresh the wrong answers among them.
	Readings int `json:"readings"`
	Fresh    int `json:"fresh"`
}

// Add counts the answers about one state.
func (s *ReaderScore) Add(readings, wrong int) {
	switch {
	case readings == 0:
	case wrong == readings:
		s.States, s.Persistent = s.States+1, s.Persistent+1
	default:
		s.States, s.Readings, s.Fresh = s.States+1, s.Readings+readings, s.Fresh+wrong
	}
}

// Merge adds another score's counts.
func (s *ReaderScore) Merge(other ReaderScore) {
	*s = ReaderScore{s.States + other.States, s.Persistent + other.Persistent, s.Readings + other.Readings, s.Fresh + other.Fresh}
}

// AddRun scores a run's last readings against whether its goal was really achieved. A failed run with
// several checks is left out, since it is unknown which check failed.
func (s *ReaderScore) AddRun(findings []Finding, achieved bool) {
	if !achieved && len(findings) > 1 {
		return
	}
	for _, f := range findings {
		// Before the deadline, a contrary reading may have been right.
		readings := latestVotes(core.Filter(f.Current(), func(e core.Evidence) bool {
			return isReading(e) && (f.supports(e) || (f.opposes(e) && !f.superseded(e, f.Current())))
		}))
		s.Add(len(readings), len(core.Filter(readings, func(e core.Evidence) bool { return f.supports(e) != achieved })))
	}
}

// Rate gives the upper ends of the 95% intervals, so that a small sample never flatters a reader.
func (s ReaderScore) Rate() core.ErrorRate {
	upper := func(wrong, all int) float64 {
		if all == 0 {
			return MostErrorRate
		}
		return min(max(math.Ceil(ledger.Wilson(wrong, all)[1]*10)/1000, LeastErrorRate), MostErrorRate)
	}
	return core.ErrorRate{Fresh: upper(s.Fresh, s.Readings), Persistent: upper(s.Persistent, s.States)}
}
