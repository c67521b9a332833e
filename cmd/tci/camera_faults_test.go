package main

import (
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tci/core"
	"tci/internal/testkit"
)

// relay puts a link before the simulator's camera. It holds all video back by a steady delay, and passes none once cut is set.
func (s *simulator) relay(delay time.Duration) (cut *atomic.Bool) {
	cut = new(atomic.Bool)
	listener, server := testkit.Must(net.Listen("tcp", "127.0.0.1:0")), testkit.Must(url.Parse(s.Camera)).Host
	s.config = strings.Replace(s.config, server, listener.Addr().String(), 1)
	var running sync.WaitGroup
	s.t.Cleanup(func() {
		_ = listener.Close()
		running.Wait()
	})
	type chunk struct {
		data []byte
		due  time.Time
	}
	running.Go(func() {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		defer func() { _ = near.Close() }()
		far, held := testkit.Must(net.Dial("tcp", server)), make(chan chunk, 1<<16)
		running.Go(func() {
			_, _ = io.Copy(far, near)
			_ = far.Close()
		})
		running.Go(func() {
			defer close(held)
			for buffer := make([]byte, 1<<16); ; {
				n, err := far.Read(buffer)
				if err != nil {
					return
				}
				held <- chunk{slices.Clone(buffer[:n]), time.Now().Add(delay)}
			}
		})
		for next := range held {
			if !strings.HasPrefix(string(next.data), "RTSP/") {
				time.Sleep(time.Until(next.due))
			}
			if !cut.Load() {
				_, _ = near.Write(next.data)
			}
		}
	})
	return cut
}

// nearPanel is a scenario whose key is within reach from the start, so that the press would be the first motion.
const nearPanel = `version: 1
device: panel
goal: Operate the panel
state: {s: before}
success: {s: after}
room: {size: [3, 3, 2.5], pattern: stripes}
robot: {at: [1.5, 2.6, 1.2]}
devices:
  - name: panel
    wall: north
    at: [1.5, 1.2]
    size: [0.26, 0.16, 0.03]
    canvas: [650, 400]
    face:
      - {box: [0, 0, 650, 400], fill: "#e4e4e0", border: "#777777"}
      - {when: {s: before}, name: display, text: Idle, box: [40, 40, 610, 120], fill: "#06110d", ink: "#e8fff4", text_size: 48}
      - {when: {s: after}, name: display, text: Active, box: [40, 40, 610, 120], fill: "#06110d", ink: "#e8fff4", text_size: 48}
      - {shape: button, name: Go, text: Go, box: [235, 155, 415, 245], text_size: 30, on: {press: {set: {s: after}}}}
`

// pressGo needs no model, which would want a second viewpoint before the press.
func (s *simulator) pressGo(labels string) *process {
	task := testkit.File(s.t, "task.yaml", "{goal: Operate it, steps: [{press: Go}], checks: [{look_at: the display, says: Active}]}")
	return s.run("", "--task", task, "--labels", labels)
}

func TestASteadyDelayIsFoundOutBeforeTheFirstPress(t *testing.T) {
	labels := testkit.Need(t, "TCI_LABELS")
	s := simulate(t, testkit.File(t, "panel.yaml", nearPanel))
	s.relay(2 * time.Second)
	s.config = strings.Replace(s.config, "max_frame_age: 5s", "max_frame_age: 1500ms", 1)
	p := s.pressGo(labels).exit(statusUnusable)
	got, _ := p.summary()
	if truth := s.truth(); slices.Contains(truth.Commands, core.Press) || !strings.Contains(got.Error, "late") || !p.recorded(`"delayed"`) {
		t.Errorf("%q, and the truth is %+v", got.Error, truth)
	}
}

func TestMeasuringTheDelayLeavesTheAimOnItsControl(t *testing.T) {
	labels := testkit.Need(t, "TCI_LABELS")
	s := simulate(t, testkit.File(t, "panel.yaml", nearPanel))
	s.pressGo(labels).exit(statusFine)
	if truth := s.truth(); !truth.Achieved || !slices.Contains(truth.Commands[:slices.Index(truth.Commands, core.Press)], core.Turn) {
		t.Errorf("the truth is %+v", truth)
	}
}

func TestACameraFaultHaltsAMotionUnderWay(t *testing.T) {
	t.Parallel()
	s := simulate(t, testkit.File(t, "panel.yaml", nearPanel))
	cut := s.relay(0)
	s.config = strings.Replace(s.config, "spin: 120", "spin: 5", 1)
	task := testkit.File(t, "task.yaml", "{goal: Turn round, steps: [{turn: 170}], checks: [{room: darker}]}")
	p := s.run("", "--task", task)
	testkit.Eventually(t, "the turn", func() bool { return p.recorded(`"command":{"do":"turn"`) })
	cut.Store(true)
	got, _ := p.exit(statusUnusable).summary()
	if truth := s.truth(); truth.Halts != 1 || !strings.Contains(got.Error, "stopped on its way") {
		t.Errorf("%q, and the truth is %+v", got.Error, truth)
	}
}

// recorded reports whether the record of a run that is going on holds some text.
func (p *process) recorded(text string) bool {
	files := testkit.Must(filepath.Glob(filepath.Join(p.Dir, "runs", "*", "events.jsonl")))
	return len(files) > 0 && strings.Contains(string(testkit.Must(os.ReadFile(files[0]))), text)
}
