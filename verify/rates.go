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

// rates are assumed for any usable source; they were not measured on this robot. A model's measured rates replace its entry.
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
	// Advisory decides what a planner is told about one step. It trusts a single reading that agrees with the plan.
	Advisory Standard = "advisory"
	// Stills is for a few fixed frames, which offer no further viewpoint and no time to watch a lamp.
	// Its name is empty, so a stored finding that names no standard has this one.
	Stills Standard = ""
)

var standards = map[Standard]struct {
	// met and unmet are the odds that decide a check each way.
	met, unmet float64
	// viewpoints is how many viewpoints are tried, at most, in one interval.
	viewpoints int
}{
	Full:     {met: 15, unmet: 15, viewpoints: 7},
	Advisory: {met: 3, unmet: 15, viewpoints: 3},
	Stills:   {met: 8, unmet: 8},
}

const (
	// comparisonOdds multiply the odds when a comparison agrees with the votes that something changed, or that nothing did.
	comparisonOdds = 3
	// saturatedLead is the margin of votes beyond which a kind of evidence gains little more weight.
	saturatedLead = 3
	// learnedVotes is how many model votes a learned look is worth: those that the run which stored it needed.
	learnedVotes = 3
	// The blank test needs blanksDeclined answers of "cannot tell", or else blanksAlike identical answers.
	blanksDeclined, blanksAlike = 2, 6
	// revertTime outlasts the timeouts with which devices drop a setting that was not confirmed.
	revertTime = 30 * time.Second
	// An effect whose time limit is at most quickEffect is assumed to be complete by the time that the robot looks.
	quickEffect = 10 * time.Second
	// An effect whose time limit is slowEffect or more, and which is read as complete at once, is watched for up to longestWatch.
	slowEffect, longestWatch = time.Minute, 5 * time.Minute
)

// oddsOf gives the odds from one kind of source, whose supporting votes outnumber its contrary ones by lead. Fresh errors
// are independent, so they multiply. A persistent error reverses every vote, so it caps the odds.
func oddsOf(r core.ErrorRate, lead int) float64 {
	fresh := math.Pow((1-r.Fresh)/r.Fresh, float64(lead))
	return ((1-r.Persistent)*fresh + r.Persistent) / (r.Persistent*fresh + 1 - r.Persistent)
}

// rateOf is the worst error rate among votes of one kind, since several models may have given them.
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

// isReading is true of a model's answer about the frame itself, as opposed to a learned look or a subject that was not found.
func isReading(e core.Evidence) bool { return kindOf(e) == Model && !e.Learned && !e.Absent }
