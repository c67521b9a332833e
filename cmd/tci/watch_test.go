package main

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"tci/core"
	"tci/core/pix"
	"tci/internal/inspect"
	"tci/internal/testkit"
	"tci/internal/testkit/footage"
)

type line struct {
	T, Hz, Seconds float64
	Event, Name    string
	Box            core.Box
}

func (p *process) lines() (lines []line) {
	p.t.Helper()
	for text := range strings.Lines(p.stdout.String()) {
		lines = append(lines, decode[line](p.t, text))
	}
	return lines
}

func watchFile(t *testing.T, args ...string) []line {
	t.Helper()
	lines := start(t, append([]string{"watch", "--json"}, args...)...).exit(statusFine).lines()
	if !slices.IsSortedFunc(lines, func(a, b line) int { return int(1000 * (a.T - b.T)) }) {
		t.Errorf("out of order: %v", lines)
	}
	return lines
}

func only(lines []line, events ...string) []line {
	return slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return !slices.Contains(events, l.Event) })
}

// found needs an event near each of the times.
func found(t *testing.T, name string, lines []line, event string, within float64, times ...float64) {
	t.Helper()
	for _, at := range times {
		if !slices.ContainsFunc(only(lines, event), func(l line) bool { return math.Abs(l.T-at) <= within }) {
			t.Errorf("%s: no %s near %g s in %v", name, event, at, lines)
		}
	}
}

// clip is a pan over a keypad. Its middle key is lit from 1 s to 2 s, there is a
// beep at 1.5 s, and the frames come at an uneven rate.
func clip(t *testing.T, filter string) string {
	picture, _ := footage.Keypad(true)
	path := filepath.Join(t.TempDir(), "my clip.mp4")
	still := testkit.File(t, "keypad.jpg", string(testkit.Must(pix.JPEG(picture))))
	out, err := exec.Command("ffmpeg", "-v", "error", "-loop", "1", "-framerate", "30", "-i", still,
		"-f", "lavfi", "-i", "aevalsrc='0.3*sin(2*PI*2000*t)*between(t,1.5,1.7)'", "-t", "3", "-vsync", "vfr", "-preset", "ultrafast", "-vf",
		"drawbox=623:343:34:34:orange:t=fill:enable='between(t,1,2)',"+
			"crop=640:360:'300+20*t':180,select='gt(t,0.9)+not(mod(n,5))'"+filter, path).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return path
}

func TestWatchGivesAFilesEventsInOrderAndByItsOwnTimestamps(t *testing.T) {
	t.Parallel()
	upright := clip(t, "")
	for name, args := range map[string][]string{"upright": {upright}, "on its side": {clip(t, ",transpose=clock"), "--rotate", "-90"}} {
		lines := watchFile(t, append(args, "--track", "my key=[315, 155, 365, 205]", "--every", "1s")...)
		found(t, name, lines, "lit", 0.05, 1)
		found(t, name, lines, "beep", 0.05, 1.5)
		found(t, name, lines, "unlit", 0.05, 2.03)
		places := only(lines, "at")
		if len(lines) != 6 || places[2].Name != "my key" || !(core.Box{298, 178, 303, 183}).Contains(places[2].Box.Centre()) {
			t.Errorf("%s: got %v", name, lines)
		}
	}
	got := start(t, "watch", upright, "--from", "1.2", "--for", "0:00.7", "--track", "key=291,155,341,205").exit(statusFine).stdout.String()
	if !strings.Contains(got, "  beep      2000 Hz for 0.2") || strings.Count(got, "\n") != 1 {
		t.Errorf("got %q", got)
	}
}

func TestWatchNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	video := clip(t, "")
	sound := filepath.Join(t.TempDir(), "a.flac")
	testkit.Must(exec.Command("ffmpeg", "-f", "lavfi", "-i", "anoisesrc=d=20", sound).Output())
	cut := testkit.File(t, "cut.flac", string(testkit.Must(os.ReadFile(sound))[:200000]))
	for want, args := range map[string][]string{
		"name a stream":       {},
		"no such file":        {"missing.mp4"},
		"no video, sound or":  {testkit.File(t, "lfs.mp4", "version 1\noid a")},
		"breaks off at":       {cut},
		"no picture to track": {sound, "--track", "a=1,1,9,9"},
		"write it like power": {video, "--track", "1,2,3,4"},
		"not a width":         {video, "--track", "a=300,200,50,50"},
		"twice":               {video, "--track", "a=1,1,9,9", "--track", "a=2,2,9,9"},
		"of the 640 x 360":    {video, "--track", "a=700,1,800,9"},
		"before the time":     {video, "--from", "1:00"},
		"such as 2.5":         {video, "--every", "-1"},
		"90, 180 or 270":      {video, "--rotate", "45"},
		"with no scheme":      {"me:hunter2@camera/head"},
	} {
		said := start(t, append([]string{"watch"}, args...)...).exit(statusBadInput).stderr.String()
		if !strings.Contains(said, want) || strings.Contains(said, "hunter") {
			t.Errorf("%v: got %q, want %q", args, said, want)
		}
	}
	start(t, "watch", "rtsp://"+testkit.FreeAddress(t)+"/head").exit(statusUnusable)
}

func TestWatchAUSBCameraThroughAStandInDriver(t *testing.T) {
	driver := filepath.Join(t.TempDir(), "v4l2.so")
	if out, err := exec.Command("cc", "-shared", "-fPIC", "-o", driver, "testdata/v4l2.c").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	t.Setenv("LD_PRELOAD", driver)
	p := start(t, "watch", "/dev/zero", "--json")
	testkit.Eventually(t, "the light to change", func() bool {
		return strings.Contains(p.stdout.String(), "darker") && strings.Contains(p.stdout.String(), "brighter") || p.stderr.String() != ""
	})
	lines := only(p.signal(syscall.SIGINT).exit(statusFine).lines(), "darker", "brighter")
	// The times are the driver's, so they are whole seconds apart however late the frames are read.
	if len(lines) < 2 || math.Abs(math.Remainder(lines[1].T-lines[0].T, 1)) > 0.26 {
		t.Errorf("got %v, and it said %s", lines, &p.stderr)
	}
}

func TestTheLampsInRealVideos(t *testing.T) {
	t.Parallel()
	data := testkit.Need(t, "TCI_TESTDATA")
	power := watchFile(t, data+"/power-led-video/noise_machine_power_led.mp4", "--track", "led=350,215,400,255")
	found(t, "power", power, "lit", 0.2, 3.9)
	found(t, "power", power, "unlit", 0.2, 10.2)
	colours := watchFile(t, data+"/bench-electronics/led_red_green.mp4", "--track", "led=40,295,70,325")
	found(t, "red and green", colours, "changed", 0.31, 0.9, 1.7, 3.1, 3.6)
	digits := watchFile(t, data+"/bench-electronics/led_stopwatch.mp4", "--track", "digits=130,295,205,360")
	found(t, "stopwatch", digits, "changed", 0.5, 0.5, 1.5, 2.5, 3.5, 4.5)
	found(t, "stopwatch", digits, "moving", 0.5, 0.5)
	if others := only(slices.Concat(colours, digits), "lit", "unlit", "lost", "brighter", "darker"); len(power) != 2 || len(others) > 0 {
		t.Errorf("got %v and %v", power, others)
	}
}

func TestTheBeepsInRealSounds(t *testing.T) {
	t.Parallel()
	data := testkit.Need(t, "TCI_TESTDATA")
	const bell = "sounds/doorbell-and-hum/living_doorbell_"
	for file, times := range map[string][]float64{
		"bench-electronics/active_buzzer.wav":        {0.46, 2.46, 4.46, 6.46, 9.49},
		"bench-electronics/passive_buzzer_scale.wav": {0.07, 1, 2, 3, 4, 5, 6, 7},
		"sounds/intercom/intercom_chime.wav":         {1.21, 2.08, 2.95, 3.83, 6.29, 7.16, 8.04, 8.91},
		bell + "15ft_sample1_66_chunk0_007.wav":      {0.19, 0.56},
		bell + "15ft_sample5_415_chunk0_003.wav":     {0.49},
		bell + "5ft_sample1_311_chunk0_009.wav":      {0, 0.41},
		bell + "5ft_sample1_71_chunk0_011.wav":       {0.42, 0.91},
		bell + "5ft_sample2_312_chunk0_004.wav":      {0, 0.59},
	} {
		found(t, file, watchFile(t, filepath.Join(data, file)), "beep", 0.1, times...)
	}
	quiet := slices.Concat(testkit.Must(filepath.Glob(data+"/sounds/no-beep/*/*.ogg")),
		testkit.Must(filepath.Glob(data+"/sounds/*/*microwave*.wav")))
	var alarms []line
	for _, file := range quiet {
		alarms = append(alarms, watchFile(t, file)...)
	}
	if t.Logf("%d false beeps in %d clips", len(alarms), len(quiet)); len(alarms) > 2 || len(quiet) == 0 {
		t.Error(alarms)
	}
}

func FuzzFlagValues(f *testing.F) {
	f.Add("a=b=[1, 2.5, 30, 40]")
	f.Add("1:02:03.5")
	f.Fuzz(func(t *testing.T, text string) {
		if name, box, err := inspect.ParseNamedBox(text); err == nil && (name == "" || box.Rect().Empty()) {
			t.Errorf("%q gives %q, %v", text, name, box)
		}
		if s := new(seconds); s.Set(text) == nil && time.Duration(*s) < 0 {
			t.Errorf("%q gives %s", text, s)
		}
	})
}
