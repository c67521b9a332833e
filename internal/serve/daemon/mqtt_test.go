package daemon_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"tci/actuation/wire"
	"tci/internal/serve/daemon"
	"tci/internal/testkit"
	"tci/internal/testkit/served"
)

// fleet is whoever is at the broker's other side.
type fleet struct {
	mqtt.Client
	t     *testing.T
	mu    sync.Mutex
	heard []string
}

func join(t *testing.T, address string) *fleet {
	f := &fleet{Client: mqtt.NewClient(mqtt.NewClientOptions().AddBroker("tcp://" + address).SetAutoReconnect(false)), t: t}
	f.Connect().Wait()
	t.Cleanup(func() { f.Disconnect(100) })
	f.Subscribe("lab/#", 1, func(_ mqtt.Client, m mqtt.Message) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.heard = append(f.heard, m.Topic()+" "+string(m.Payload()))
	}).Wait()
	return f
}

func (f *fleet) send(topic, payload string) { f.Publish("lab/"+topic, 1, false, payload).Wait() }

// hears waits for a message with all of the parts.
func (f *fleet) hears(parts ...string) {
	f.t.Helper()
	testkit.Eventually(f.t, strings.Join(parts, " "), func() bool {
		f.mu.Lock()
		defer f.mu.Unlock()
		return slices.ContainsFunc(f.heard, func(message string) bool {
			return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(message, part) })
		})
	})
}

func TestRequestsByMQTTThroughABrokerThatComesLateAndIsKilled(t *testing.T) {
	t.Parallel()
	address := testkit.FreeAddress(t)
	r := served.Start(t, daemon.Options{Run: served.Endless, Armed: true})
	leave := testkit.Must(r.Bridge(wire.MQTTOptions{Broker: "mqtt://" + address, Topic: "lab"}))
	testkit.Eventually(t, "the broker to be missed", func() bool { return strings.Contains(r.Status().Parts[2].Detail, "cannot use") })
	kill := testkit.Mosquitto(t, address)
	f := join(t, address)
	f.hears("lab/status", `"online":true`, `"healthy":true`)

	const order = `{"id": "a", "goal": "turn off the lights"}`
	f.send("request", order)
	f.hears("lab/reply", `"id":"a","ok":true,"request"`, `"state":"running"`)
	f.send("request", `{"id": "b", "goal": "go"}`)
	f.hears("lab/reply", `"id":"b","ok":false`, `"code":"busy"`)
	f.send("request", `{"goal": "go"}`)
	f.hears("lab/reply", "needs an id")
	f.send("request", `{"id": "c", "gaol": "go"}`)
	f.hears("lab/reply", `"id":"c"`, "gaol")

	kill()
	testkit.Mosquitto(t, address)
	f = join(t, address)
	f.hears("lab/status", `"online":true`, `"running":{"id":"a"`)
	f.send("request", order)
	f.hears("lab/reply", `"repeated":true`)
	f.send("cancel", `{"id": "a"}`)
	f.hears("lab/events", `"type":"ended"`, `"state":"cancelled"`)
	f.send("request", `{"id": "b", "goal": "go"}`)
	f.send("stop", "")
	f.hears("lab/reply", `"to":"stop","ok":true`)
	f.hears("lab/events", `"id":"b"`, `"state":"stopped"`)
	r.Close()
	leave()
	f.hears("lab/status", `"online":false`)
	if r.Runs.Load() != 2 {
		t.Errorf("%d ran", r.Runs.Load())
	}

	// What was retained while the daemon was away does not run.
	f.Publish("lab/request", 1, true, `{"id": "old", "goal": "go"}`).Wait()
	next := served.Start(t, daemon.Options{Run: served.Endless})
	defer testkit.Must(next.Bridge(wire.MQTTOptions{Broker: "mqtt://" + address, Topic: "lab"}))()
	defer next.Close()
	testkit.Eventually(t, "the broker", func() bool { return next.Status().Parts[2].OK })
	f.send("request", `{"id": "new", "goal": "go"}`)
	f.hears("lab/reply", `"id":"new","ok":true`)
}
