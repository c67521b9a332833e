package main

import (
	"context"
	"encoding/json"
	"fmt"
	"image/jpeg"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"syscall"
	"time"

	"tci/core"
	"tci/internal/record"
	"tci/internal/serve/daemon"
	"tci/internal/testkit"
)

// sample is the idle daemon's use of the machine, by its own metrics. Memory is in MB.
type sample struct{ resident, heap, goroutines, files float64 }

// sample takes the least of a few seconds, since a frame or a probe may be under way.
func (l *lab) sample() sample {
	var least sample
	for i := range 6 {
		time.Sleep(500 * time.Millisecond)
		text := testkit.Must(l.fetch(context.Background(), http.MethodGet, "/metrics", ""))
		take := func(into *float64, name string, unit float64) {
			value := testkit.Must(strconv.ParseFloat(string(regexp.MustCompile(`(?m)^` + name + ` (.*)`).FindSubmatch(text)[1]), 64)) / unit
			if i == 0 || value < *into {
				*into = value
			}
		}
		take(&least.resident, "process_resident_memory_bytes", 1e6)
		take(&least.heap, "go_memstats_heap_alloc_bytes", 1e6)
		take(&least.goroutines, "go_goroutines", 1)
		take(&least.files, "process_open_fds", 1)
	}
	fmt.Printf("%14sidle: %.0f MB resident, %.0f MB of Go's heap, %.0f goroutines, %.0f files\n",
		"", least.resident, least.heap, least.goroutines, least.files)
	return least
}

func modelCalls(request daemon.Request) int {
	var result struct {
		Calls int `json:"model_calls"`
	}
	testkit.Check(json.Unmarshal(request.Result, &result))
	return result.Calls
}

// noteVerdict compares a task's verdict with the keys that the simulator saw pressed.
func (s *soak) noteVerdict(request daemon.Request, pressed []string) {
	if request.Verdict == core.Verified && !slices.Equal(pressed, []string{"Stop", "+1 min"}) {
		s.untrue++
	}
	fmt.Printf("%7s%5.0fs %s: %s in %.0f s, pressing %q: %s\n", "", time.Since(s.began).Seconds(),
		request.ID, request.Verdict, request.Ended.Sub(request.Started).Seconds(), pressed, request.Reason)
}

func (s *soak) judge() {
	verified, calls := 0, 0
	for _, request := range s.calm {
		calls += modelCalls(request)
		if request.Verdict == core.Verified {
			verified++
		}
	}
	fmt.Printf("In %s, %d of the %d tasks that met no kill were verified, with %d model calls.\n",
		time.Since(s.began).Round(time.Second), verified, len(s.calm), calls)
	s.Report(s.untrue == 0, "verified tasks that did not press just their two keys, once each: %d", s.untrue)
	// The first task sizes the label reader's buffers.
	samples := s.samples[1:]
	fifth := max(1, len(samples)/5)
	ends := func(of func(sample) float64) (float64, float64) {
		return core.Median(core.Map(samples[:fifth], of)), core.Median(core.Map(samples[len(samples)-fifth:], of))
	}
	early, late := ends(func(s sample) float64 { return s.resident })
	s.Report(late < early*1.05, "resident memory in the first and last fifth: %.0f MB and %.0f MB (under 5%% more)", early, late)
	// A probe beside a call leaves one more idle connection to the model for a while.
	early, late = ends(func(s sample) float64 { return s.goroutines })
	s.Report(late <= early+2, "goroutines: %.0f and %.0f (at most the two of an idle connection more)", early, late)
	early, late = ends(func(s sample) float64 { return s.files })
	s.Report(late <= early+1, "open files: %.0f and %.0f (at most one more)", early, late)
	err := s.daemon.end(syscall.SIGTERM)
	s.Report(err == nil, "on SIGTERM it ended with the error %v", err)

	runs, whole := testkit.Must(filepath.Glob(filepath.Join(*dir, "runs", "2*"))), 0
	for _, run := range runs {
		if err := readable(run); err != nil {
			fmt.Printf("%7s%s: %v\n", "", run, err)
		} else {
			whole++
		}
	}
	s.Report(whole == len(runs) && whole == s.tasks,
		"%d tasks, each sent twice, left %d records, of which %d can be read to their verdict, with every picture", s.tasks, len(runs), whole)
}

var pictureName = regexp.MustCompile(`frames/[^"]+\.jpg`)

func readable(run string) error {
	events, err := record.Read(run)
	if err != nil || len(events) == 0 || events[len(events)-1].Event != "verdict" {
		return fmt.Errorf("it has no verdict (%w)", err)
	}
	for _, event := range events {
		for _, name := range pictureName.FindAll(event.Data, -1) {
			file, err := os.Open(filepath.Join(run, string(name)))
			if err == nil {
				_, err = jpeg.Decode(file)
				file.Close()
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
