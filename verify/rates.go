package verify

import (
	"cmp"
	"math"
	"time"

	"tci/core"
)

// Kind is a kind of evidence. Errors of different kinds are taken to be independent.
type Kind string

// The kinds.
const (
	Model         Kind = "model"
	Labels        Kind = "label reader"
	DisplayReader Kind = "display reader"
	Taught        Kind = "taught panel"
	LampReader    Kind = "lamp reader"
	Pixels        Kind = "pixels"
	Microphone    Kind = "microphone"
	Comparison    Kind = "before and after"
)

// These are assumptions about a usable source, and no measurement of the one at hand. A model's measured rates replace them.
var rates = map[Kind]core.ErrorRate{
	Model:         {Fresh: 0.20, Persistent: 0.04}, // 3.5, 9.6 and 17 to 1 from one, two and three viewpoints; never over 24.
	LampReader:    {Fresh: 0.10, Persistent: 0.04}, // 6.8 and 19 to 1, as is the next.
	DisplayReader: {Fresh: 0.10, Persistent: 0.04},
	Labels:        {Fresh: 0.02, Persistent: 0.01}, // 33 to 1.
	Taught:        {Fresh: 0.02, Persistent: 0.02}, // 24 to 1, as are the next two.
	Pixels:        {Fresh: 0.02, Persistent: 0.02},
	Microphone:    {Fresh: 0.02, Persistent: 0.02},
}

// Standard is how much proof a session wants.
type Standard string

// The standards.
const (
	// Full decides a verdict, or whether a task goes on.
	Full Standard = "full"
	// Advisory is for what a planner is told of one step. It trusts one reading that agrees with the plan.
	Advisory Standard = "advisory"
	// Stills is for a few fixed frames, which offer no further viewpoint and no time to watch a lamp.
	// A stored finding that names no standard was made to it.
	Stills Standard = ""
)

var standards = map[Standard]struct {
	// met and unmet are the odds that decide a check each way.
	met, unmet float64
	// viewpoints is the most that are tried while nothing changes.
	viewpoints int
}{
	Full:     {met: 15, unmet: 15, viewpoints: 7},
	Advisory: {met: 3, unmet: 15, viewpoints: 3},
	Stills:   {met: 8, unmet: 8},
}

const (
	// comparisonOdds is what pixels add when they agree with the readings that something changed, or that nothing did.
	comparisonOdds = 3
	// saturatedLead is the lead in viewpoints beyond which a kind of evidence gains little more weight.
	saturatedLead = 3
	// learnedVotes is the model's votes that a learned look stands for: those of the run that taught it.
	learnedVotes = 3
	// A reader has shown that it looks once it declines this many blank pictures, or gives this many one and the same answer.
	blanksDeclined, blanksAlike = 2, 6
	// revertTime outlasts the timeouts with which devices drop a setting that was not confirmed.
	revertTime = 30 * time.Second
	// An effect that is due in quickEffect is over by the time that the robot looks.
	quickEffect = 10 * time.Second
	// An effect that is due in slowEffect or more, and is read at once, is watched for up to longestWatch.
	slowEffect, longestWatch = time.Minute, 5 * time.Minute
)

// oddsOf are those of a lead of some viewpoints, which is negative where they are against the check.
func oddsOf(r core.ErrorRate, lead int) float64 {
	fresh := math.Pow((1-r.Fresh)/r.Fresh, float64(lead))
	return ((1-r.Persistent)*fresh + r.Persistent) / (r.Persistent*fresh + 1 - r.Persistent)
}

// rateOf is the worst among some votes of one kind, since several models may have given them.
func rateOf(votes []core.Evidence) (worst core.ErrorRate) {
	for _, e := range votes {
		rate := cmp.Or(e.Errors, rates[kindOf(e)])
		worst = core.ErrorRate{Fresh: max(worst.Fresh, rate.Fresh), Persistent: max(worst.Persistent, rate.Persistent)}
	}
	return worst
}

func kindOf(e core.Evidence) Kind {
	switch {
	case e.Glow:
		return LampReader
	case !e.Measured:
		return Model
	case e.Segments:
		return DisplayReader
	case e.Source == core.SourceLabels:
		return Labels
	case e.Source == core.SourceMemory:
		return Taught
	case e.Source == core.SourceSound:
		return Microphone
	}
	return Pixels
}

// isReading is true of a model's answer about the frame itself.
func isReading(e core.Evidence) bool { return kindOf(e) == Model && !e.Learned && !e.Absent }
