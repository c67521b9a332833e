package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/pprof"
	"strings"
	"syscall"
	"time"

	"go.uber.org/zap"
	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/av"
	"tci/internal/testkit"
	"tci/perception"
)

// job is what one reader does, in a process of its own.
type job struct {
	Reader, URL string
	Length      time.Duration
	// Pause is the time between frames that are asked for, as if a model thought.
	Pause time.Duration
	// Key, if set, is tracked, and all events are watched for.
	Key     core.Box
	Profile string
}

type result struct {
	// Age is the median, in milliseconds, and CPU in percent of one core.
	Age, CPU float64
	// Resident is megabytes, after each frame. Mats are the live ones after the reader closed.
	Resident []float64
	Mats     int
	Events   map[perception.EventKind]int
}

func (j job) do() (r result) {
	next, stop := map[string]func(*result) (func() float64, func()){"tci": j.tci, "opencv": j.openCV}[j.Reader](&r)
	// OpenCV starts with a queue of the frames that it probed the stream with.
	for start := time.Now(); time.Since(start) < 4*time.Second; {
		next()
	}
	if j.Profile != "" {
		testkit.Check(pprof.StartCPUProfile(testkit.Must(os.Create(j.Profile))))
		defer pprof.StopCPUProfile()
	}
	var ages []float64
	start, used := time.Now(), cpuTime()
	for time.Since(start) < j.Length {
		time.Sleep(j.Pause)
		ages = append(ages, next())
		if j.Pause > 0 {
			r.Resident = append(r.Resident, megabytes("VmRSS"))
		}
	}
	r.Age, r.CPU = core.Median(ages), 100*float64(cpuTime()-used)/float64(time.Since(start))
	stop()
	r.Mats, r.Resident = liveMats(), append(r.Resident, megabytes("VmHWM"))
	return r
}

func (j job) openCV(*result) (next func() float64, stop func()) {
	testkit.Check(os.Setenv("OPENCV_FFMPEG_CAPTURE_OPTIONS", "rtsp_transport;tcp"))
	capture, frame := testkit.Must(gocv.VideoCaptureFileWithAPI(j.URL, gocv.VideoCaptureFFmpeg)), gocv.NewMat()
	return func() float64 {
		if !capture.Read(&frame) {
			testkit.Check(errors.New("OpenCV got no frame"))
		}
		return age(func(x, y int) uint8 { return frame.GetUCharAt(y, 3*x) })
	}, func() { testkit.Check(errors.Join(capture.Close(), frame.Close())) }
}

func (j job) tci(r *result) (next func() float64, stop func()) {
	av.CollectOften() // As the commands do.
	ctx, clock := context.Background(), core.WallClock{}
	options := perception.CameraOptions{URL: j.URL, Timeout: 10 * time.Second, Clock: clock, Log: zap.NewNop()}
	camera := testkit.Must(perception.OpenCamera(options))
	frame := testkit.Must(camera.Next(ctx, time.Time{}))
	source, stop := perception.Source(camera), camera.Close
	if j.Key != (core.Box{}) {
		r.Events = map[perception.EventKind]int{}
		report := func(e perception.Event) { r.Events[e.Kind]++ }
		monitor := perception.NewFrameMonitor(camera, perception.MonitorOptions{Clock: clock, Timeout: time.Minute, Report: report})
		testkit.Check(monitor.Track("key", frame, j.Key))
		source, stop = monitor, func() { monitor.Close(); camera.Close() }
	}
	return func() float64 {
		frame = testkit.Must(source.Next(ctx, frame.Captured))
		return age(func(x, y int) uint8 { return frame.Image.RGBAAt(x, y).G })
	}, stop
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	testkit.Check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func megabytes(key string) (kB float64) {
	_, rest, _ := strings.Cut(string(testkit.Must(os.ReadFile("/proc/self/status"))), key+":")
	testkit.Must(fmt.Sscan(rest, &kB))
	return kB * 1024 / 1e6
}
