// Command make writes hand-held clips with their truth, scores a tci on them, and times it.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"tci/internal/record"
	"tci/scenarios/handheld"
)

func main() {
	photos := flag.String("photos", "", "a controls*.jsonl `FILE` of lift panels; without it, the panel is drawn")
	python := flag.String("python", "", "a Python with the robot kit and MuJoCo; with it, every sixth clip is of the physics room")
	first := flag.Uint64("seed", 9000, "the first clip's seed; 1 to 99 are for tuning")
	clips := flag.Int("clips", 0, "how many clips to write")
	tci := flag.String("tci", "", "score this `PROGRAM` on every clip in the folder")
	speed := flag.Bool("speed", false, "write a 1080p clip of 10 s and one of 100 s, and time the program on them")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("name one folder for the clips")
	}
	dir := flag.Arg(0)
	err := write(dir, *photos, *python, *first, *clips)
	if err == nil && *speed {
		err = timeIt(dir, *tci)
	} else if err == nil && *tci != "" {
		err = score(dir, *tci)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func write(dir, list, python string, first uint64, clips int) (err error) {
	photos := []handheld.Photo{handheld.Drawn()}
	if list != "" {
		if photos, err = handheld.Photos(list); err != nil {
			return err
		}
	}
	digits := slices.DeleteFunc(slices.Clone(photos), func(p handheld.Photo) bool { return !p.HasDigits() })
	if len(digits) == 0 {
		return fmt.Errorf("%s has no photo with enough large keys", list)
	}
	// Eleven outcomes and six stages are coprime, so every combination occurs.
	outcomes := slices.Concat(slices.Repeat([]handheld.Outcome{handheld.Success}, 6),
		[]handheld.Outcome{handheld.WrongKey, handheld.Dead, handheld.Cut, handheld.WrongKey, handheld.Momentary})
	for seed := first; seed < first+uint64(clips) && err == nil; seed++ {
		n, kind := int(seed), "lift"
		outcome, stage := outcomes[n*4%len(outcomes)], handheld.Lift(photos[n%len(photos)], seed)
		if n%6 == 5 && python != "" {
			if stage, err = handheld.Room(python, seed); err != nil {
				return err
			}
			kind = "room"
		} else if n%2 == 1 {
			stage, kind = handheld.Timer(digits[n/2%len(digits)], seed), "timer"
		}
		if outcome == handheld.Momentary && kind != "lift" {
			outcome = handheld.Cut
		}
		_, err = handheld.Write(filepath.Join(dir, fmt.Sprintf("%s-%d", kind, seed)), stage, outcome, seed, handheld.Format{})
		stage.Close()
	}
	return err
}

// replay leaves the summary in the clip's folder.
func replay(tci, home, video string) (got record.Summary, usage *syscall.Rusage, err error) {
	records := filepath.Join(home, "runs")
	task := filepath.Join(home, "task.yaml")
	command := exec.Command(tci, "replay", filepath.Join(home, video), "--task", task, "--json", "--record-dir", records)
	_ = os.RemoveAll(records)
	// tci exits with an error for every verdict but "verified", so its output is read first.
	out, failure := command.Output()
	if err := json.Unmarshal(out, &got); err != nil || got.Error != "" {
		return got, nil, fmt.Errorf("%s: %s: %w", home, got.Error, failure)
	}
	return got, command.ProcessState.SysUsage().(*syscall.Rusage), os.WriteFile(filepath.Join(home, "summary.json"), out, 0o600)
}

func score(dir, tci string) error {
	files, err := filepath.Glob(filepath.Join(dir, "*", "truth.json"))
	var all handheld.Score
	for _, file := range files {
		var truth handheld.Truth
		data, failure := os.ReadFile(file)
		got, _, err := replay(tci, filepath.Dir(file), "video.mp4")
		if err := errors.Join(failure, err, json.Unmarshal(data, &truth)); err != nil {
			return err
		}
		var own handheld.Score
		own.Add(truth, got)
		all.Add(truth, got)
		fmt.Printf("%-11s %-9s %-8s changes %d/%d +%d, keys %d/%d\n",
			filepath.Base(filepath.Dir(file)), truth.Outcome, got.Verdict, own.Found, own.Changes, own.Invented, own.Named, own.Presses)
	}
	fmt.Printf("%+v\n", all)
	return err
}

// timeIt plays one clip over and over for the long video, which gives that ten times as much to tell.
func timeIt(dir, tci string) error {
	const seed, linger = 9001, 6
	format := handheld.Format{Side: 1920, FPS: 30, Linger: linger}
	_, err := handheld.Write(dir, handheld.Timer(handheld.Drawn(), seed), handheld.Success, seed, format)
	for _, step := range [][]string{
		{"-i", "video.mp4", "-t", "10", "-preset", "veryfast", "-b:v", "16M", "10s.mp4"},
		{"-stream_loop", "9", "-i", "10s.mp4", "-c", "copy", "100s.mp4"},
	} {
		encoder := exec.Command("ffmpeg", append([]string{"-v", "error", "-y"}, step...)...)
		if encoder.Dir = dir; err == nil {
			err = encoder.Run()
		}
		if err != nil {
			return err
		}
		video, began := step[len(step)-1], time.Now()
		got, usage, err := replay(tci, dir, video)
		if err != nil {
			return err
		}
		cpu := time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		fmt.Printf("%s: %s in %.1f s, with %.1f s of CPU and %d MB\n",
			video, got.Verdict, time.Since(began).Seconds(), cpu.Seconds(), usage.Maxrss>>10)
	}
	return nil
}
