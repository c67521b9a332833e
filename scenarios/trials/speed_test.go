package trials

import (
	"testing"

	"tci/internal/testkit"
	"tci/scenarios/standin"
)

// BenchmarkEpisodes runs each bundled scenario once with the noisy stand-in, for a profile of the loop and the simulator.
func BenchmarkEpisodes(b *testing.B) {
	r, noisy := lampTrials(1), Role{StandIn: standin.Noisy}
	r.Scenarios, r.Roles = []string{".."}, Roles{Read: noisy, Point: noisy, Plan: noisy}
	for b.Loop() {
		s := testkit.Must(r.Do(b.Context()))
		b.ReportMetric(b.Elapsed().Seconds()*float64(r.Jobs)/float64(s.Episodes), "s/episode")
	}
}
