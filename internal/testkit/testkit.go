// Package testkit starts the real peers that tests talk to, on loopback, and
// finds the models and data that some of them need.
package testkit

import (
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// Need returns a variable that names a model or outside data, or skips the test.
func Need(t testing.TB, variable string) string {
	t.Helper()
	value := os.Getenv(variable)
	if value == "" {
		t.Skipf("%s is not set; docs/development.md says what it holds", variable)
	}
	return value
}

// Check panics on an error. That fails a test, and lets a benchmark's deferred calls end the programs that it started.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// Must returns a function's value, and panics on its error.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// File writes a file in a folder of its own.
func File(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Eventually waits for a condition. Its deadline is far beyond any expected wait.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// FreeAddress is Address for a test.
func FreeAddress(testing.TB) string { return Address() }

// Address returns a loopback address that nothing listens on.
func Address() string {
	listener := Must(net.Listen("tcp", "127.0.0.1:0"))
	Check(listener.Close())
	return listener.Addr().String()
}

// Command prepares a program from .tools or the system. The program is killed when this process dies.
func Command(program string, args ...string) *exec.Cmd {
	_, here, _, _ := runtime.Caller(0)
	for _, dir := range []string{filepath.Join(filepath.Dir(here), "../../.tools/bin"), "/usr/sbin"} {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			program = path
		}
	}
	cmd := exec.Command(program, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

// Start runs a program until stop is called or the test ends.
func Start(t testing.TB, program string, args ...string) (stop func()) {
	t.Helper()
	cmd := Command(program, args...)
	if err := cmd.Start(); err != nil {
		t.Fatalf("%v; `make test` installs what the tests need", err)
	}
	stop = sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	t.Cleanup(stop)
	return stop
}

func serve(t testing.TB, address, program string, args ...string) func() {
	t.Helper()
	stop := Start(t, program, args...)
	Eventually(t, program, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return stop
}

// Mosquitto starts a broker at the address. More lines of its config may follow.
func Mosquitto(t testing.TB, address string, more ...string) (stop func()) {
	t.Helper()
	host, port, _ := net.SplitHostPort(address)
	// Started as root, Mosquitto would switch to a user who cannot read the test's files.
	config := fmt.Sprintf("user root\nset_tcp_nodelay true\nlistener %s %s\nallow_anonymous true\n%s\n", port, host, strings.Join(more, "\n"))
	return serve(t, address, "mosquitto", "-c", File(t, "mosquitto.conf", config))
}

// MediaMTX starts an RTSP server at the address. More lines of its config may follow.
func MediaMTX(t testing.TB, address string, more ...string) (stop func()) {
	t.Helper()
	return serve(t, address, "mediamtx", File(t, "mediamtx.yml", MediaMTXConfig(address, more...)))
}

// MediaMTXConfig serves only RTSP over TCP, unless a later line sets a key again.
func MediaMTXConfig(address string, more ...string) string {
	lines := map[string]string{}
	for _, line := range append([]string{
		"rtspAddress: " + address, "rtspTransports: [tcp]", "writeQueueSize: 2048", "paths: {head: {}}",
		"rtmp: false", "hls: false", "webrtc: false", "srt: false",
	}, more...) {
		key, _, _ := strings.Cut(line, ":")
		lines[key] = line
	}
	return strings.Join(slices.Collect(maps.Values(lines)), "\n")
}
