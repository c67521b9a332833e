package main

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"tci/internal/testkit"
)

// user types commands in an empty folder, with a home of their own. Their make installs the test binary there.
type user struct {
	t         *testing.T
	home, dir string
}

func (u user) types(line string) *process {
	u.t.Helper()
	self := testkit.Must(os.Executable())
	line = strings.Replace(line, "make ", `make -C "$CLONE" -o build BINARY="$SELF" PREFIX="$HOME" OUT="$HOME" `, 1)
	p := &process{Cmd: exec.CommandContext(u.t.Context(), "bash", "-c", "exec "+line), t: u.t}
	p.Dir, p.Stdout, p.Stderr = u.dir, &p.stdout, &p.stderr
	p.Env = append(isolated(u.t, u.home), "HOME="+u.home, "PATH="+u.home+"/bin:"+os.Getenv("PATH"),
		"SELF="+self, "CLONE="+testkit.Must(filepath.Abs(clone)), "MAKEFLAGS=", "DESTDIR=", "DPKG_DEB_COMPRESSOR_TYPE=none")
	if err := p.Start(); err != nil {
		u.t.Fatal(err)
	}
	u.t.Cleanup(func() { _ = p.Wait() })
	return p
}

// says waits for a line under the topic, and returns its text.
func (p *process) says(topic string) (text string) {
	p.t.Helper()
	line := regexp.MustCompile(`(?m)^ *` + topic + `  (.*)\n`)
	testkit.Eventually(p.t, topic, func() bool {
		if strings.Contains(p.stderr.String(), "tci: ") {
			p.t.Fatalf("%v: %s", p.Args, &p.stderr)
		}
		return line.MatchString(p.stdout.String())
	})
	return line.FindStringSubmatch(p.stdout.String())[1]
}

// The commands run as they are written, but on free ports, and with limits that suit a busy machine.
func TestTheREADMEsCommands(t *testing.T) {
	t.Parallel()
	u, camera := user{t, t.TempDir(), t.TempDir()}, testkit.FreeAddress(t)
	var simulator *process
	var ran []string
	for _, block := range shellBlock.FindAllStringSubmatch(string(testkit.Must(os.ReadFile(clone+"/README.md"))), -1) {
		for line := range strings.Lines(block[1]) {
			line, _, _ = strings.Cut(line, " #")
			line = strings.TrimRight(line, " &\n")
			name := strings.Join(strings.Fields(line)[:2], " ")
			switch ran = append(ran, name); name {
			case "make test", "make model": // One is running, and the other downloads gigabytes.
				u.types(line + " --dry-run").exit(statusFine)
			case "make demo": // It would run the clone's bin/tci, and leave a record there.
				u.types(line + " --dry-run").exit(statusFine)
				u.types(`"$SELF" demo`).exit(statusFine)
			case "tci sim":
				simulator = u.types(line + " --lapse 30s --fps 10 --rtsp " + camera)
				simulator.says("robot")
			case "tci init":
				u.types(line + " --camera rtsp://" + camera + "/head").exit(statusFine)
				u.types(`sed -i 's/max_frame_age: 1s/max_frame_age: 5s/; s/speed: 0.3/speed: 0.5/; s/spin: 60/spin: 180/' tci.yaml`).exit(statusFine)
			case "tci doctor":
				u.types(line + " --watch 1s").exit(statusFine)
			case "tci serve":
				p := u.types(line + " --listen 127.0.0.1:0")
				page, err := http.Get(p.says("console"))
				if err != nil || page.Body.Close() != nil || page.StatusCode != http.StatusOK {
					t.Errorf("the console gave %+v, %v", page, err)
				}
				p.signal(syscall.SIGINT).exit(statusFine)
			default:
				u.types(line).exit(statusFine)
			}
		}
	}
	want := "make demo, make test, make install, tci sim, tci init, tci doctor, tci run, tci report, tci serve"
	if !strings.HasPrefix(strings.Join(ran, ", "), want) {
		t.Fatalf("the README has %v, and not %s", ran, want)
	}
	if truth := simulator.signal(syscall.SIGINT).exit(statusFine).says("truth"); !strings.HasPrefix(truth, "achieved: true") {
		t.Errorf("the truth is %s", truth)
	}
	u.types("make uninstall").exit(statusFine)
	if left := u.types(`find "$HOME" -type f`).exit(statusFine).stdout.String(); left != "" {
		t.Errorf("uninstall left %s", left)
	}
}

func TestThePackageHasItsFilesAndNamesItsLibraries(t *testing.T) {
	t.Parallel()
	u := user{t, t.TempDir(), t.TempDir()}
	u.types("make package").exit(statusFine)
	u.types(`dpkg-deb --raw-extract "$HOME"/tci_*.deb root`).exit(statusFine)
	for command, want := range map[string]string{
		"root/usr/bin/tci --version":                         "OpenCV",
		"cat root/DEBIAN/control":                            "libopencv-core",
		"cat root/usr/lib/systemd/system/tci.service":        "ExecStart=/usr/bin/tci serve",
		"cat root/usr/share/bash-completion/completions/tci": "__start_tci",
		"cat root/usr/share/zsh/vendor-completions/_tci":     "#compdef tci",
		"ls root/usr/share/doc/tci/docs":                     "first-run.md",
	} {
		if got := u.types(command).exit(statusFine).stdout.String(); !strings.Contains(got, want) {
			t.Errorf("%s has no %q in:\n%.2000s", command, want, got)
		}
	}
}
