package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"tci/internal/testkit"
)

// part is a program that listens at an address.
type part struct {
	name, address string
	command, env  []string
	running       *exec.Cmd
}

func (p *part) start() {
	logFile := testkit.Must(os.OpenFile(filepath.Join(*dir, p.name+".log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644))
	defer logFile.Close()
	cmd := testkit.Command(p.command[0], p.command[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.Env = logFile, logFile, append(os.Environ(), p.env...)
	cmd.SysProcAttr.Setpgid = true // Ollama's runner must die with it.
	testkit.Check(cmd.Start())
	p.running = cmd
	until(p.name, func() bool {
		conn, err := net.Dial("tcp", p.address)
		return err == nil && conn.Close() == nil
	})
}

func (p *part) kill() { _ = p.end(syscall.SIGKILL) }

func (p *part) end(signal syscall.Signal) error {
	cmd := p.running
	p.running = nil
	if cmd == nil {
		return nil
	}
	_ = syscall.Kill(-cmd.Process.Pid, signal)
	return cmd.Wait()
}

func until(what string, condition func() bool) {
	for deadline := time.Now().Add(5 * time.Minute); !condition(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			testkit.Check(fmt.Errorf("gave up waiting for %s; the logs are in %s", what, *dir))
		}
	}
}

// lab is the running programs. MediaMTX relays the simulator's camera, so that the camera can be killed while the room lives on.
type lab struct {
	broker, room, camera, models, daemon *part
	all                                  []*part
}

func write(name, text string) string {
	path := filepath.Join(*dir, name)
	testkit.Check(os.WriteFile(path, []byte(text), 0o644))
	return path
}

func (l *lab) add(p *part) *part {
	l.all = append(l.all, p)
	p.start()
	return p
}

const daemonConfig = `camera: {url: 'rtsp://%s/head', fov: %d}
robot: {mqtt: {broker: 'mqtt://%s'}}
model: {name: %q, url: 'http://%s'}
allow: [heat]
panels: off
record: {dir: runs}
limits: {max_frame_age: %s}
`

func (l *lab) open() {
	at := testkit.Address()
	_, port, _ := net.SplitHostPort(at)
	l.broker = l.add(&part{name: "broker", address: at, command: []string{
		"mosquitto", "-c", write("mosquitto.conf", "set_tcp_nodelay true\nlistener "+port+" 127.0.0.1\nallow_anonymous true\n"),
	}})
	at = testkit.Address()
	l.room = l.add(&part{name: "room", address: at, command: []string{
		*program, "sim", "microwave", "--no-faults", "--lapse", slack.String(), "--rtsp", at, "--mqtt", "mqtt://" + l.broker.address,
	}})
	at = testkit.Address()
	relay := testkit.MediaMTXConfig(at, "paths: {head: {source: 'rtsp://"+l.room.address+"/camera', rtspTransport: tcp}}")
	l.camera = l.add(&part{name: "camera", address: at, command: []string{"mediamtx", write("mediamtx.yml", relay)}})
	at = testkit.Address()
	l.models = l.add(&part{
		name: "model server", address: at, command: []string{*ollama, "serve"}, env: []string{"OLLAMA_HOST=" + at, "OLLAMA_NO_CLOUD=1"},
	})
	at = testkit.Address()
	config := fmt.Sprintf(daemonConfig, l.camera.address, fov, l.broker.address, *model, l.models.address, *slack)
	serve := []string{*program, "serve", "--config", write("lab.yaml", config), "--listen", at, "--arm"}
	l.daemon = l.add(&part{name: "serve", address: at, command: serve, env: []string{"TCI_TOKEN="}})
	until("health", func() bool { return l.status().Healthy })
}

func (l *lab) close() {
	for _, p := range slices.Backward(l.all) {
		p.kill()
	}
	fmt.Println("The records and the logs are in", *dir)
}

var contact = regexp.MustCompile(`(?m)^ *press  (.*)$`)

// contacts are the keys that the simulator says were pressed.
func (l *lab) contacts() (keys []string) {
	for _, match := range contact.FindAllStringSubmatch(string(testkit.Must(os.ReadFile(filepath.Join(*dir, "room.log")))), -1) {
		keys = append(keys, strings.TrimSpace(match[1]))
	}
	return keys
}
