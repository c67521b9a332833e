// Package testkit starts the real peers that tests talk to, on loopback, and
// finds the models and data that some of them need.
package testkit

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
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

// Must returns a function's value, and panics on its error, which fails the test.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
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

// FreeAddress returns a loopback address that nothing listens on.
func FreeAddress(t testing.TB) string {
	t.Helper()
	listener := Must(net.Listen("tcp", "127.0.0.1:0"))
	if err := listener.Close(); err != nil {
		t.Fatal(err)
	}
	return listener.Addr().String()
}

// Start runs a program until stop is called or the test ends.
func Start(t testing.TB, program string, args ...string) (stop func()) {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	for _, dir := range []string{filepath.Join(filepath.Dir(here), "../../.tools/bin"), "/usr/sbin"} {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			program = path
		}
	}
	cmd := exec.Command(program, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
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

// Mosquitto starts a broker at the address.
func Mosquitto(t testing.TB, address string) (stop func()) {
	t.Helper()
	host, port, _ := net.SplitHostPort(address)
	return serve(t, address, "mosquitto", "-c", File(t, "mosquitto.conf", fmt.Sprintf("listener %s %s\nallow_anonymous true\n", port, host)))
}

// MediaMTX starts an RTSP server at the address. More lines of its config may follow.
func MediaMTX(t testing.TB, address, more string) (stop func()) {
	t.Helper()
	config := fmt.Sprintf("rtspAddress: %s\nrtspTransports: [tcp]\nwriteQueueSize: 2048\nrtmp: false\nhls: false\nwebrtc: false\nsrt: false\npaths: {head: {}}\n%s", address, more)
	return serve(t, address, "mediamtx", File(t, "mediamtx.yml", config))
}
