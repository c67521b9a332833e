// Command bench measures perception beside OpenCV's VideoCapture. Both read one
// MediaMTX stream at the same time, and each frame has its time drawn into it.
// It also measures the memory of a large evaluation.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"os"
	"os/exec"
	"sync"
	"time"

	"tci/core"
	"tci/core/av"
	"tci/internal/testkit"
)

func main() {
	length := flag.Duration("length", 15*time.Second, "of each measurement of speed")
	soak := flag.Duration("soak", 0, "measure memory at 1080p for this long, and not speed")
	profile := flag.String("profile", "", "write a CPU profile of tracking and events to this `FILE`")
	tci := flag.String("eval", "", "measure the memory of evaluations by the tci at this `PATH`, and nothing else")
	encoded := flag.String("job", "", "be a reader")
	flag.Parse()
	if *encoded != "" {
		var j job
		testkit.Check(json.Unmarshal([]byte(*encoded), &j))
		testkit.Check(json.NewEncoder(os.Stdout).Encode(j.do()))
		return
	}
	b := &bench{}
	if *tci != "" {
		b.evaluation(*tci)
	} else if *soak > 0 {
		b.with(image.Pt(1920, 1080), func() { b.memory(*soak) })
	} else {
		b.with(image.Pt(1280, 720), func() { b.speed(*length, *profile) })
	}
	b.Exit()
}

type bench struct {
	testkit.Targets
	url string
	key core.Box
}

// with runs the body while a camera publishes.
func (b *bench) with(size image.Point, body func()) {
	address := testkit.Address()
	config := testkit.Must(os.CreateTemp("", "mediamtx"))
	defer func() { testkit.Check(os.Remove(config.Name())) }()
	testkit.Must(config.WriteString(testkit.MediaMTXConfig(address)))
	server := testkit.Command("mediamtx", config.Name())
	testkit.Check(server.Start())
	defer func() { testkit.Check(server.Process.Kill()) }()
	var frames []*av.Picture
	frames, b.key = scene(size) // This also gives the server the time to start.
	b.url = "rtsp://" + address + "/head"

	ctx, cancel := context.WithCancel(context.Background())
	rate := make(chan float64)
	go func() { rate <- publish(ctx, b.url, frames) }()
	time.Sleep(time.Second)
	body()
	cancel()
	fmt.Printf("The stream was H.264, %dp30, at %.1f Mbit/s.\n", size.Y, <-rate)
}

// run does the jobs side by side.
func (b *bench) run(jobs ...job) []result {
	results := make([]result, len(jobs))
	var running sync.WaitGroup
	for i, j := range jobs {
		running.Go(func() {
			j.URL = b.url
			reader := exec.Command(testkit.Must(os.Executable()), "-job", string(testkit.Must(json.Marshal(j))))
			testkit.Check(json.Unmarshal(testkit.Must(reader.Output()), &results[i]))
		})
	}
	running.Wait()
	return results
}

func (b *bench) speed(length time.Duration, profile string) {
	const thinking = 3 * time.Second
	r := b.run(job{Reader: "tci", Length: length}, job{Reader: "opencv", Length: length})
	b.Report(r[0].Age <= r[1].Age/4,
		"median age of a frame in colour: %.1f ms; OpenCV %.1f ms (at most a quarter of that)", r[0].Age, r[1].Age)
	every := r
	r = b.run(job{Reader: "tci", Length: length, Pause: thinking}, job{Reader: "opencv", Length: thinking, Pause: thinking})
	b.Report(r[0].Age < 60, "age of the frame after a 3 s model call: %.1f ms; OpenCV %.0f ms (under 60)", r[0].Age, r[1].Age)
	b.Report(r[0].CPU <= every[1].CPU,
		"CPU for ingest: %.1f%% of a core, or %.1f%% with every frame in colour; OpenCV %.1f%% (no more than that)",
		r[0].CPU, every[0].CPU, every[1].CPU)
	r = b.run(job{Reader: "tci", Length: length, Pause: thinking, Key: b.key, Profile: profile})
	b.Report(r[0].CPU <= 35 && r[0].watched(),
		"CPU for ingest, tracking and all events: %.1f%% of a core (at most 35); it saw %v", r[0].CPU, r[0].Events)
}

// watched reports whether the reader really saw the lamp and the beep. A low cost means nothing if it did not.
func (r result) watched() bool {
	return r.Events["lit"] > 0 && r.Events["beep"] > 0 && r.Events["lost"] == 0
}

func (b *bench) memory(length time.Duration) {
	r := b.run(job{Reader: "tci", Length: length, Pause: time.Second, Key: b.key})[0]
	samples, peak := r.Resident[:len(r.Resident)-1], r.Resident[len(r.Resident)-1]
	fifth := max(len(samples)/5, 1)
	early, late := core.Median(samples[:fifth]), core.Median(samples[len(samples)-fifth:])
	b.Report(peak < 250 && r.watched(), "peak memory with tracking and all events: %.0f MB (under 250); it saw %v", peak, r.Events)
	b.Report(late < early*1.05, "median in the first and last fifth of %s: %.0f MB and %.0f MB (flat)", length, early, late)
	b.Report(r.Mats == 0, "Mats left over: %d (none; -1 means that the matprofile tag is off)", r.Mats)
}
