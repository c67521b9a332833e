package wire

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"
	"github.com/eclipse/paho.mqtt.golang/packets"

	"tci/core"
	"tci/core/secret"
)

const mqttTimeout = 5 * time.Second

// MQTTOptions name a broker and one robot on it.
type MQTTOptions struct {
	// Broker is mqtt://host:port or mqtts://host:port.
	Broker             string
	Username, Password string
	// CA is a PEM file of the authorities to trust, in place of the system's.
	// Certificate and Key are the client's own, if the broker asks for them.
	CA, Certificate, Key string
	// Topic is the robot's own prefix, such as tci/stretch-1.
	Topic string
	// AsRobot swaps the directions, for the robot's end.
	AsRobot bool
}

// mqttConn uses QoS 0 and retains nothing. At QoS 1 the client would deliver a
// command late after a reconnect, and the protocol repeats what matters anyway.
type mqttConn struct {
	client         mqtt.Client
	id             uint32      // The number in the last will.
	named          atomic.Bool // Identity has returned id. It does so only once, since a boot number is never reused.
	out, stopTopic string
	queue          chan publication
	sending        sync.WaitGroup

	mu     sync.RWMutex
	handle func(Message)
	closed bool
}

type publication struct {
	topic   string
	payload []byte
}

// ClientOptions say how to reach the broker and log in. They have no topic or will.
func (o MQTTOptions) ClientOptions() (*mqtt.ClientOptions, error) {
	broker, err := secret.ParseURL(o.Broker, o.Username, o.Password)
	if err != nil {
		return nil, err
	}
	if broker.Port() == "" {
		broker.Host += map[string]string{"mqtt": ":1883", "tcp": ":1883", "mqtts": ":8883", "ssl": ":8883"}[broker.Scheme]
	}
	security, err := o.tlsConfig()
	if err != nil {
		return nil, err
	}
	password, _ := broker.User.Password()
	return mqtt.NewClientOptions().
		AddBroker(broker.Scheme + "://" + broker.Host + broker.Path).
		SetUsername(broker.User.Username()).SetPassword(password).SetTLSConfig(security).
		SetClientID("tci-" + rand.Text()[:16]). // Clients that share an id evict each other.
		SetConnectTimeout(mqttTimeout).SetWriteTimeout(time.Second).
		SetKeepAlive(5 * time.Second).SetMaxReconnectInterval(time.Second), nil
}

// DialMQTT connects and subscribes. It reconnects by itself afterwards.
func DialMQTT(ctx context.Context, options MQTTOptions) (Conn, error) {
	settings, err := options.ClientOptions()
	if err != nil {
		return nil, err
	}
	c := &mqttConn{out: options.Topic + "/to_robot", stopTopic: options.Topic + "/stop", queue: make(chan publication, queueDepth)}
	c.id = RandomID()
	topics, will := map[string]byte{options.Topic + "/from_robot": 0}, Message{Type: Bye, ID: c.id}
	if options.AsRobot {
		topics, c.out, will = map[string]byte{c.out: 0, c.stopTopic: 0}, options.Topic+"/from_robot", Message{Type: Bye, Boot: c.id}
	}
	bye, _ := Encode(will) // A bye is far below the size limit.
	subscribed := make(chan mqtt.Token, 1)
	c.client = mqtt.NewClient(settings.SetBinaryWill(c.out, seal(bye), 0, false).
		SetOnConnectHandler(func(client mqtt.Client) {
			select { // Subscriptions are not restored after a reconnect.
			case subscribed <- client.SubscribeMultiple(topics, c.receive):
			default:
			}
		}))
	if err = await(ctx, c.client.Connect()); err == nil {
		err = await(ctx, <-subscribed)
	}
	if err != nil {
		c.client.Disconnect(0)
		return nil, explainMQTT(ctx, secret.Mask(options.Broker), err)
	}
	c.sending.Go(func() {
		for p := range c.queue {
			c.client.Publish(p.topic, 0, false, p.payload)
		}
	})
	return c, nil
}

func await(ctx context.Context, token mqtt.Token) error {
	select {
	case <-token.Done():
		return token.Error()
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(2 * mqttTimeout):
		return errors.New("no answer")
	}
}

func explainMQTT(ctx context.Context, broker string, err error) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, packets.ErrorRefusedNotAuthorised), errors.Is(err, packets.ErrorRefusedBadUsernameOrPassword):
		return core.Unusable("robot: the broker %s refused the login; check robot.mqtt.username and robot.mqtt.password_env", broker)
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return core.Unusable("robot: the broker %s is not trusted (%w); check its name, and name its authority's file in robot.mqtt.ca",
			broker, err)
	case strings.HasPrefix(broker, "mqtts:") && !errors.Is(err, syscall.ECONNREFUSED):
		// Under TLS 1.3, a broker that wants a certificate may just hang up.
		return core.Unusable("robot: cannot connect to the broker %s (%w); check that this port has TLS, "+
			"and whether it needs robot.mqtt.certificate and robot.mqtt.key", broker, err)
	}
	return core.Unusable("robot: cannot connect to the broker %s (%w); check that it runs, and robot.mqtt.broker", broker, err)
}

func (c *mqttConn) Identity() uint32 {
	if c.named.Swap(true) {
		return RandomID()
	}
	return c.id
}

func (c *mqttConn) Listen(handle func(Message)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.handle = handle
}

func (c *mqttConn) receive(_ mqtt.Client, received mqtt.Message) {
	m, whole := unseal(received.Payload())
	c.mu.RLock()
	handle := c.handle
	c.mu.RUnlock()
	// A retained message comes again with every subscription.
	if whole && !received.Retained() && handle != nil {
		handle(m)
	}
}

func (c *mqttConn) Send(m Message) { c.send(m, seal) }

func (c *mqttConn) send(m Message, wrap func([]byte) []byte) {
	payload, err := Encode(m)
	c.mu.RLock()
	defer c.mu.RUnlock()
	if err != nil || c.closed {
		return
	}
	topic := c.out
	if m.Type == Stop {
		topic = c.stopTopic
		c.drop() // A stop makes every queued message pointless.
	}
	select {
	case c.queue <- publication{topic, wrap(payload)}:
	default:
	}
}

func (c *mqttConn) drop() {
	for range queueDepth {
		select {
		case <-c.queue:
		default:
		}
	}
}

func (c *mqttConn) Close() {
	c.mu.Lock()
	c.handle, c.closed = nil, true
	close(c.queue)
	c.mu.Unlock()
	c.sending.Wait()
	c.client.Disconnect(uint(lingering.Milliseconds()))
}
