package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"tci/actuation/wire"
	"tci/core/secret"
)

const (
	brokerRetry = time.Second
	offline     = `{"online":false}`
)

// bridge takes requests from a broker. Its session is clean, so that nothing
// which was sent while the daemon was away starts later.
type bridge struct {
	daemon        *Daemon
	client        mqtt.Client
	broker, topic string
	// replies are published from our own goroutine, since publishing from paho's callback could deadlock.
	replies   chan reply
	connected chan struct{}
	// status is held while a status is published, so that the retained message is always the newest.
	status sync.Mutex
}

// reply answers one message.
type reply struct {
	// To is the topic's last part: request, cancel or stop.
	To       string   `json:"to"`
	ID       string   `json:"id,omitempty"`
	OK       bool     `json:"ok"`
	Repeated bool     `json:"repeated,omitempty"`
	Request  *Request `json:"request,omitempty"`
	*Refusal
}

// Bridge serves the daemon under a topic, and keeps trying a broker that is down.
// To have the last events sent, call leave after Close.
func (d *Daemon) Bridge(options wire.MQTTOptions) (leave func(), err error) {
	settings, err := options.ClientOptions()
	if err != nil {
		return nil, err
	}
	b := &bridge{
		daemon: d, broker: secret.Mask(options.Broker), topic: options.Topic + "/",
		replies: make(chan reply, 64), connected: make(chan struct{}, 1),
	}
	b.client = mqtt.NewClient(settings.SetAutoReconnect(false).SetWill(b.topic+"status", offline, 1, true))
	d.report("broker", "broker", "", errors.New(starting))
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	first := d.Latest()
	running.Go(func() { b.forward(ctx, first) })
	running.Go(func() { b.answer(ctx) })
	d.every(func() time.Duration { b.connect(); return brokerRetry })
	return func() {
		cancel()
		running.Wait()
		b.client.Publish(b.topic+"status", 1, true, offline).WaitTimeout(time.Second)
		b.client.Disconnect(200)
	}, nil
}

func (b *bridge) connect() {
	if b.client.IsConnectionOpen() {
		return
	}
	err := b.await(b.client.Connect())
	if err == nil {
		topics := map[string]byte{b.topic + "request": 1, b.topic + "cancel": 1, b.topic + "stop": 1}
		if err = b.await(b.client.SubscribeMultiple(topics, b.receive)); err != nil {
			b.client.Disconnect(0)
		}
	}
	if err != nil {
		err = errors.New("cannot use " + b.broker + ": " + err.Error())
	}
	b.daemon.report("broker", "broker", b.broker+" "+b.topic+"#", err)
	select {
	case b.connected <- struct{}{}:
	default:
	}
}

func (b *bridge) await(token mqtt.Token) error {
	select {
	case <-token.Done():
	case <-b.daemon.ctx.Done():
		return b.daemon.ctx.Err()
	case <-time.After(10 * time.Second):
		return errors.New("no answer")
	}
	if subscription, ok := token.(*mqtt.SubscribeToken); ok && token.Error() == nil {
		for topic, granted := range subscription.Result() {
			if granted > 2 {
				return errors.New("it refused a subscription to " + topic)
			}
		}
	}
	return token.Error()
}

func (b *bridge) receive(_ mqtt.Client, m mqtt.Message) {
	if m.Retained() { // A retained message would come again with every subscription.
		return
	}
	r := reply{To: m.Topic()[len(b.topic):]}
	err := b.execute(&r, m.Payload())
	if refusal, refused := errors.AsType[Refusal](err); refused {
		r.Refusal, r.Request = &refusal, nil
	}
	r.OK = err == nil
	select {
	case b.replies <- r:
	default: // In a flood, a sender that hears nothing can ask again.
	}
}

func (b *bridge) execute(r *reply, payload []byte) error {
	if r.To == "stop" { // A stop is obeyed whatever its payload.
		return b.daemon.Stop()
	}
	if len(payload) > MaxBytes {
		return Refuse(Invalid, "the message is over the limit of %d kB", MaxBytes>>10)
	}
	var order Order
	err := Decode(payload, &order)
	if err != nil {
		_ = json.Unmarshal(payload, &order) // Only to get the id, by which the sender recognises the refusal.
	}
	if order.checkID() == nil {
		r.ID = order.ID
	}
	r.Request = &Request{}
	switch {
	case err != nil:
	case order.ID == "":
		err = Refuse(Invalid, "the message needs an id, since a broker may deliver it twice")
	case r.To == "cancel":
		*r.Request, err = b.daemon.Cancel(b.daemon.ctx, order.ID, 0)
	default:
		var fresh bool
		*r.Request, fresh, err = b.daemon.Submit(order)
		r.Repeated = !fresh && err == nil
	}
	return err
}

func (b *bridge) answer(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case r := <-b.replies:
			b.publish("reply", false, r)
		case <-b.connected:
			b.publishStatus()
		}
	}
}

func (b *bridge) forward(ctx context.Context, after int64) {
	send := func(event Event) {
		b.publish("events", false, event)
		if event.Type != "line" {
			b.publishStatus()
		}
		after = event.ID
	}
	for event := range b.daemon.Follow(ctx, after) {
		send(event)
	}
	for _, event := range b.daemon.Events(after) {
		send(event)
	}
}

func (b *bridge) publishStatus() {
	b.status.Lock()
	defer b.status.Unlock()
	b.publish("status", true, struct {
		Online bool `json:"online"`
		Status
	}{true, b.daemon.Status()})
}

// publish loses what is sent while the broker is away.
func (b *bridge) publish(topic string, retained bool, value any) {
	if payload, err := json.Marshal(value); err == nil && b.client.IsConnectionOpen() {
		b.client.Publish(b.topic+topic, 1, retained, payload)
	}
}
