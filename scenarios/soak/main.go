// Command soak runs tci serve for a long time, with tasks that call a real model.
// It kills the camera, the broker and the model's server in turn, each during a
// task, and starts it again. Everything is on loopback.
package main

import (
	"cmp"
	"flag"
	"os"
	"time"

	"tci/core"
	"tci/internal/serve/daemon"
	"tci/internal/testkit"
)

var (
	length = flag.Duration("length", 20*time.Minute, "of the run, which goes on until each part has been killed")
	outage = flag.Duration("outage", 20*time.Second, "how long a killed part stays away")
	slack  = flag.Duration("slack", time.Second,
		"the heartbeat's lapse and the limit of a frame's age; up to 5s for a machine that has other work")
	program = flag.String("tci", "bin/tci", "the `PATH` of tci")
	ollama  = flag.String("ollama", "ollama",
		"the `PATH` of Ollama, which is started on a port of its own, and finds its models by $OLLAMA_MODELS")
	model = flag.String("model", cmp.Or(os.Getenv("TCI_TEST_MODEL"), "ollama:qwen3-vl:4b-instruct"), "the `ollama:NAME` that reads")
	dir   = flag.String("dir", "", "the new `DIR` for the records and the logs (default: a temporary one, which is kept)")
)

// soak is what has been seen so far.
type soak struct {
	*lab
	testkit.Targets
	began time.Time
	tasks int
	// calm are the tasks that met no kill, and samples were taken after each of them.
	calm    []daemon.Request
	samples []sample
	// untrue counts the verified tasks whose presses were not just the task's.
	untrue int
}

func main() {
	flag.Parse()
	if *dir == "" {
		*dir = testkit.Must(os.MkdirTemp("", "tci-soak-"))
	} else {
		testkit.Check(os.Mkdir(*dir, 0o755))
	}
	s := &soak{lab: &lab{}}
	s.run()
	s.Exit()
}

func (s *soak) run() {
	defer s.close()
	s.open()
	s.began = time.Now()
	victims := []*part{s.camera, s.broker, s.models}
	for killed := 0; killed < len(victims) || time.Since(s.began) < *length; {
		// The kills come at about a quarter, a half and three quarters of the time.
		if killed < len(victims) && len(s.calm) >= 2 && time.Since(s.began) > *length*time.Duration(23*(killed+1))/100 {
			s.strike(victims[killed])
			killed++
		} else {
			s.task(nil)
		}
	}
	s.judge()
}

// task runs one task while a console polls the daemon. The harm, if any, is done after the first press.
func (s *soak) task(harm func()) daemon.Request {
	s.tasks++
	before := len(s.contacts())
	leave := s.poll()
	id := s.order(s.tasks)
	if harm != nil {
		until("a press", func() bool { return len(s.contacts()) > before || s.status().Running == nil })
		harm()
	}
	request := get[daemon.Request](s.lab, "/v1/requests/"+id+"?wait=10m")
	leave()
	s.noteVerdict(request, s.contacts()[before:])
	if harm == nil {
		s.calm, s.samples = append(s.calm, request), append(s.samples, s.sample())
	}
	return request
}

func (s *soak) strike(victim *part) {
	hit := s.task(func() {
		victim.kill()
		time.Sleep(*outage)
		noticed := !s.status().Healthy
		victim.start()
		start := time.Now()
		until("health", func() bool { return s.status().Healthy })
		s.Report(noticed, "the %s was killed, and the health showed it; all was well %.1f s after its restart",
			victim.name, time.Since(start).Seconds())
	})
	next := s.task(nil)
	s.Report(next.Verdict == core.Verified && modelCalls(next) > 0,
		"the task that met the kill was %s, and the next was %s, with %d model calls", hit.Verdict, next.Verdict, modelCalls(next))
}
