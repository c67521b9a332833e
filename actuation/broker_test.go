package actuation_test

import (
	"io"
	"net"
	"path/filepath"
	"strings"
	"testing"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"tci/actuation/wire"
	"tci/core"
	"tci/internal/testkit"
)

func TestABrokerWithTLSAPasswordAndClientCertificates(t *testing.T) {
	dir, broker := t.TempDir(), testkit.FreeAddress(t)
	certify := "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=NAME -keyout NAME.key -out NAME.pem"
	for _, line := range []string{
		strings.ReplaceAll(certify, "NAME", "ca"),
		strings.ReplaceAll(certify, "NAME", "broker") + " -CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1",
		strings.ReplaceAll(certify, "NAME", "client") + " -CA ca.pem -CAkey ca.key",
		"mosquitto_passwd -c -b passwords tci hunter2",
	} {
		words := strings.Fields(line)
		cmd := testkit.Command(words[0], words[1:]...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %s", line, err, out)
		}
	}
	in := func(name string) string { return filepath.Join(dir, name) }
	testkit.Mosquitto(t, broker, "cafile "+in("ca.pem"), "certfile "+in("broker.pem"), "keyfile "+in("broker.key"),
		"require_certificate true", "password_file "+in("passwords"))
	right := wire.MQTTOptions{
		Broker: "mqtts://" + broker, Topic: "t", Username: "tci", Password: "hunter2",
		CA: in("ca.pem"), Certificate: in("client.pem"), Key: in("client.key"),
	}
	for want, spoil := range map[string]func(*wire.MQTTOptions){
		"refused the login":      func(o *wire.MQTTOptions) { o.Password = "hunter3" },
		"is not trusted":         func(o *wire.MQTTOptions) { o.CA = "" },
		"needs robot.mqtt.certi": func(o *wire.MQTTOptions) { o.Certificate, o.Key = "", "" },
		"must be a pair":         func(o *wire.MQTTOptions) { o.Key = in("broker.key") },
		"holds no certificate":   func(o *wire.MQTTOptions) { o.CA = in("passwords") },
		"no such file":           func(o *wire.MQTTOptions) { o.CA = in("none") },
	} {
		wrong := right
		spoil(&wrong)
		if _, err := wire.DialMQTT(t.Context(), wrong); !says(err, want) || says(err, "hunter") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ours := testkit.Must(wire.DialMQTT(t.Context(), right))
	right.AsRobot = true
	robots := testkit.Must(wire.DialMQTT(t.Context(), right))
	t.Cleanup(func() { ours.Close(); robots.Close() })
	gate, _ := live(t, ours, robots, 0)
	if outcome, err := gate.Do(t.Context(), fresh(t, wall, press)); outcome.Status != core.Finished {
		t.Errorf("%+v, %v", outcome, err)
	}
}

// fragile passes connections on to the broker. Its cut breaks the first, and later ones work only if it heals.
func fragile(t *testing.T, broker string, heals bool) (address string, cut func()) {
	listener, fars := testkit.Must(net.Listen("tcp", "127.0.0.1:0")), make(chan net.Conn, 99)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			far := testkit.Must(net.Dial("tcp", broker))
			fars <- far
			go func() { _, _ = io.Copy(far, near) }()
			go func() { _, _ = io.Copy(near, far); _ = near.Close() }()
		}
	}()
	return listener.Addr().String(), func() {
		if !heals {
			_ = listener.Close()
		}
		_ = (<-fars).Close()
	}
}

// The lapse is a minute here, so only the will can end the lease.
func TestALastWillEndsTheLeaseFromEitherSide(t *testing.T) {
	for _, side := range []string{"runtime", "robot"} {
		t.Run(side, func(t *testing.T) {
			broker := testkit.FreeAddress(t)
			testkit.Mosquitto(t, broker)
			addresses := map[string]string{"runtime": broker, "robot": broker}
			var cut func()
			addresses[side], cut = fragile(t, broker, false)
			gate, body := live(t, dial(t, addresses["runtime"], false), dial(t, addresses["robot"], true), time.Hour)
			ended := make(chan error, 1)
			go func() {
				_, err := gate.Do(t.Context(), fresh(t, wall, press))
				ended <- err
			}()
			testkit.Eventually(t, "the press", func() bool { started, _ := body.seen(); return len(started) > 0 })
			cutAt := time.Now()
			if cut(); side == "runtime" {
				testkit.Eventually(t, "the halt", func() bool { _, halts := body.seen(); return halts == 1 })
			} else if err := <-ended; !says(err, "the broker lost its connection") {
				t.Errorf("got %v", err)
			}
			if time.Since(cutAt) > 50*time.Second {
				t.Error("it was the lapse that ended it")
			}
		})
	}
}

func rawClient(t testing.TB, broker string, onConnect mqtt.OnConnectHandler) mqtt.Client {
	t.Helper()
	options := mqtt.NewClientOptions().AddBroker("tcp://" + broker).SetMaxReconnectInterval(time.Second).SetOnConnectHandler(onConnect)
	client := mqtt.NewClient(options)
	if token := client.Connect(); token.Wait() && token.Error() != nil {
		t.Fatal(token.Error())
	}
	t.Cleanup(func() { client.Disconnect(0) })
	return client
}

func TestRetainedMessagesAndOtherRobotsAreNotHeard(t *testing.T) {
	broker := testkit.FreeAddress(t)
	testkit.Mosquitto(t, broker)
	other := rawClient(t, broker, nil)
	other.Publish("tci/test/to_robot", 1, true, `{"v":1,"t":"cmd","seq":1}`).Wait()
	heard := make(chan wire.Message, 999)
	// The broker hands over what it retained before Listen, so a reconnect brings it again.
	proxy, cut := fragile(t, broker, true)
	dial(t, proxy, true).Listen(func(m wire.Message) { heard <- m })
	cut()
	testkit.Eventually(t, "a live message", func() bool {
		other.Publish("tci/other/to_robot", 1, false, `{"v":1,"t":"cmd","seq":2}`).Wait()
		other.Publish("tci/test/stop", 1, false, `{"t":"stop"}`).Wait()
		return len(heard) > 0
	})
	if m := <-heard; m.Type != wire.Stop {
		t.Errorf("the robot heard %+v", m)
	}
}
