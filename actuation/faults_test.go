package actuation_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"tci/actuation/wire"
	"tci/internal/testkit"
)

var (
	faultCommands = flag.Int("commands", 200, "commands a transport in the fault run")
	faultSeed     = flag.Uint64("seed", 1, "of the fault run")
)

// tally counts what happened, by name.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.counts[name]++
}

func (t *tally) of(name string) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.counts[name]
}

func (t *tally) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(t.counts)) {
		parts = append(parts, fmt.Sprint(name, " ", t.counts[name]))
	}
	return strings.Join(parts, ", ")
}

// gremlin spoils the bytes that go one way. Delays also reorder them.
type gremlin struct {
	*tally
	mu     sync.Mutex
	random *rand.Rand
}

func (g *gremlin) pass(message []byte, deliver func(message []byte, retained bool)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	r, copies := g.random, 1
	happens := func(name string, chance float64) bool {
		if r.Float64() >= chance {
			return false
		}
		g.add(name)
		return true
	}
	if happens("repeated", 0.15) {
		copies += 1 + r.IntN(2)
	}
	for range copies {
		sent, delay := bytes.Clone(message), time.Duration(0)
		switch {
		case happens("lost", 0.08):
			continue
		case happens("corrupted", 0.04):
			sent[r.IntN(len(sent))] ^= 1 << r.IntN(8)
		case bytes.Contains(sent, []byte(`"seq":`)) && happens("renumbered", 0.04):
			sent[bytes.Index(sent, []byte(`"seq":`))+len(`"seq":`)] = '9' // The damage that would make a new command.
		case happens("cut short", 0.02):
			sent = sent[:r.IntN(len(sent))]
		case happens("noise", 0.02):
			deliver([]byte("\xff\x00 debug @ 115200 * {"), false)
		}
		if happens("delayed", 0.15) {
			delay = time.Duration(r.Float64() * r.Float64() * float64(4*faultFrameAge))
		}
		if retained := r.IntN(20) == 0; delay == 0 {
			deliver(sent, retained)
		} else {
			time.AfterFunc(delay, func() { deliver(sent, retained) })
		}
	}
}

// line is a real transport with a gremlin in each direction.
type line struct {
	ours, robots func() (wire.Conn, error)
	// upset replugs the cable, or restarts the broker.
	upset func()
}

func serialLine(t *testing.T, _ int, there, back *gremlin) line {
	socket := newSocket(t)
	var far atomic.Value
	plug := func() {
		socket.plug(func(line []byte) {
			there.pass(line, func(line []byte, _ bool) {
				if conn, ok := far.Load().(net.Conn); ok {
					_, _ = conn.Write(line)
				}
			})
		})
	}
	plug()
	return line{
		ours: func() (wire.Conn, error) { return wire.OpenSerial(socket.path, 115200) },
		robots: func() (wire.Conn, error) {
			a, b := net.Pipe()
			far.Store(a)
			go eachLine(a, func(line []byte) { back.pass(line, func(line []byte, _ bool) { socket.write(line) }) })
			return wire.NewStream(b), nil
		},
		upset: func() { there.add("replugs"); socket.unplug(); time.Sleep(50 * time.Millisecond); plug() },
	}
}

// mqttLines share one broker. The gremlins pass messages between each robot's topic and its runtime's.
func mqttLines(t *testing.T) func(*testing.T, int, *gremlin, *gremlin) line {
	broker := testkit.FreeAddress(t)
	stop := testkit.Mosquitto(t, broker)
	return func(t *testing.T, lane int, there, back *gremlin) line {
		near, far := fmt.Sprint("near/", lane), fmt.Sprint("far/", lane)
		rawClient(t, broker, func(client mqtt.Client) {
			relay := func(from, to string, g *gremlin) {
				client.Subscribe(from, 0, func(_ mqtt.Client, m mqtt.Message) {
					go g.pass(m.Payload(), func(payload []byte, retained bool) {
						if client.Publish(to, 0, retained, payload); retained {
							g.add("retained")
						}
					})
				})
			}
			relay(near+"/to_robot", far+"/to_robot", there)
			relay(near+"/stop", far+"/stop", there)
			relay(far+"/from_robot", near+"/from_robot", back)
		})
		dial := func(topic string) func() (wire.Conn, error) {
			return func() (wire.Conn, error) {
				return wire.DialMQTT(context.Background(), wire.MQTTOptions{Broker: "mqtt://" + broker, Topic: topic, AsRobot: topic == far})
			}
		}
		return line{ours: dial(near), robots: dial(far), upset: func() {
			if lane == 0 {
				there.add("broker restarts")
				stop()
				stop = testkit.Mosquitto(t, broker)
			}
		}}
	}
}

// The seed fixes each gremlin's choices. Which message meets which is up to real time.
func TestNoCommandRunsTwiceOrLateThroughRealFaults(t *testing.T) {
	const lanes = 20
	for name, needed := range map[string][]string{"serial": {"replugs"}, "mqtt": {"broker restarts", "retained"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			counts, open := &tally{counts: map[string]int{}}, serialLine
			if name == "mqtt" {
				open = mqttLines(t)
			}
			var running sync.WaitGroup
			for i := range lanes {
				random := func(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(*faultSeed, 3*uint64(i)+stream)) }
				link := open(t, i, &gremlin{tally: counts, random: random(1)}, &gremlin{tally: counts, random: random(2)})
				l := &lane{t: t, tally: counts, random: random(0), line: link}
				running.Go(func() { l.run(i, *faultCommands/lanes) })
			}
			running.Wait()
			t.Log(counts)
			for _, fault := range append(needed, "lost", "repeated", "delayed", "corrupted", "renumbered", "reboots", "kills", "started") {
				if counts.of(fault) == 0 {
					t.Errorf("the run proves little: %s is 0", fault)
				}
			}
		})
	}
}
