// Package wire is the robot protocol's messages, and the two transports that
// carry them. docs/protocol.md is the specification.
//
// Both transports lose, delay and repeat messages. Nothing here hides that:
// the link and the robot each send again until they are answered.
package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"tci/core"
)

const (
	// Version is that of the protocol.
	Version = 1
	// MaxBytes is the longest message, for a microcontroller's buffer.
	MaxBytes = 384
)

// Type says what a message is.
type Type string

// Messages to the robot.
const (
	Hi      Type = "hi"
	Claim   Type = "claim"
	Command Type = "cmd"
	Query   Type = "query"
	Release Type = "release"
	Stop    Type = "stop"
	Unlatch Type = "unlatch"
)

// Messages from the robot.
const (
	Hello   Type = "hello"
	Grant   Type = "grant"
	Ack     Type = "ack"
	Result  Type = "result"
	Stopped Type = "stopped"
)

// Messages that go both ways. A broker sends Bye for a peer that it has lost.
const (
	Beat Type = "beat"
	Bye  Type = "bye"
)

// Millis is a time on the robot's clock. It wraps, as a microcontroller's does.
type Millis uint32

// Sub returns m less other, for times within 24 days of each other.
func (m Millis) Sub(other Millis) int32 { return int32(m - other) }

// Message is flat, so that a small parser can read it. A field that is absent
// is zero.
type Message struct {
	Version int    `json:"v"`
	Type    Type   `json:"t"`
	Boot    uint32 `json:"boot,omitempty"`
	Lease   uint32 `json:"lease,omitempty"`
	Seq     uint32 `json:"seq,omitempty"`
	// ID names a runtime in claim and grant, and a request in stop and stopped.
	ID uint32 `json:"id,omitempty"`

	// The robot's beat and hello.
	Now  Millis `json:"now,omitempty"`
	Held bool   `json:"held,omitempty"`
	// Stops counts the stops since the boot.
	Stops uint32 `json:"stops,omitempty"`
	// Latch, in a stop, bars every claim until an unlatch. From the robot, it says that a stop is latched.
	Latch bool `json:"latch,omitempty"`

	// Hello.
	Name      string      `json:"name,omitempty"`
	Actions   []core.Verb `json:"actions,omitempty"`
	MaxForce  float64     `json:"max_force,omitempty"`
	MaxTravel float64     `json:"max_travel,omitempty"`
	MaxReach  float64     `json:"max_reach,omitempty"`
	Lapse     uint32      `json:"lapse,omitempty"`

	// Command. By is its latest start, and At the capture time of its frame.
	By        Millis      `json:"by,omitempty"`
	Do        core.Verb   `json:"do,omitempty"`
	Camera    string      `json:"cam,omitempty"`
	Pixel     *core.Point `json:"px,omitempty"`
	Size      *core.Point `json:"size,omitempty"`
	At        Millis      `json:"at,omitempty"`
	Ray       *[3]float64 `json:"ray,omitempty"`
	Kind      string      `json:"kind,omitempty"`
	Box       core.Box    `json:"box,omitzero"`
	Force     float64     `json:"force,omitempty"`
	Count     int         `json:"count,omitempty"`
	Seconds   float64     `json:"s,omitempty"`
	Direction string      `json:"dir,omitempty"`
	Metres    float64     `json:"m,omitempty"`
	Degrees   float64     `json:"deg,omitempty"`
	Detents   int         `json:"detents,omitempty"`
	Pan       float64     `json:"pan,omitempty"`
	Tilt      float64     `json:"tilt,omitempty"`
	Pose      string      `json:"pose,omitempty"`
	Place     string      `json:"place,omitempty"`
	// Speed in metres a second, and Spin in degrees a second, are the most that a move may use.
	Speed float64 `json:"speed,omitempty"`
	Spin  float64 `json:"spin,omitempty"`

	// Result.
	core.Outcome
}

// Conn carries messages to and from one peer.
type Conn interface {
	// Listen is called once, before the first Send. The handler must not block.
	Listen(handle func(Message))
	// Send never blocks, and may lose the message.
	Send(Message)
	// Close lets the last messages leave, and disconnects.
	Close()
}

// Identity returns the number that names our end of a connection: a runtime's id, or a robot's boot number.
// If the connection has a last will, this is the number in the will. Otherwise it is a new one.
func Identity(conn Conn) uint32 {
	if named, ok := conn.(interface{ Identity() uint32 }); ok {
		return named.Identity()
	}
	return RandomID()
}

// RandomID returns a number for a runtime, a boot or a stop. It is never zero.
func RandomID() uint32 { return rand.Uint32N(1<<31) + 1 }

// Encode returns a message's JSON.
func Encode(m Message) ([]byte, error) {
	m.Version = Version
	// Five decimals are 10 micrometres, and keep the numbers short.
	numbers := []*float64{&m.Force, &m.Seconds, &m.Metres, &m.Degrees, &m.Pan, &m.Tilt, &m.Speed, &m.Spin, &m.Range}
	if m.Ray != nil {
		m.Ray = new(*m.Ray)
		numbers = append(numbers, &m.Ray[0], &m.Ray[1], &m.Ray[2])
	}
	for _, number := range numbers {
		*number = math.Round(*number*1e5) / 1e5
	}
	data, err := json.Marshal(m)
	if err == nil && len(data) > MaxBytes {
		return nil, fmt.Errorf("a %s message of %d bytes is over the limit of %d", m.Type, len(data), MaxBytes)
	}
	return data, err
}

// Decode reads a message of any version. Unknown fields are ignored, so that
// a version can gain optional ones.
func Decode(data []byte) (Message, error) {
	var m Message
	if len(data) > MaxBytes {
		return m, fmt.Errorf("a message of %d bytes is over the limit of %d", len(data), MaxBytes)
	}
	if err := json.Unmarshal(data, &m); err != nil {
		return Message{}, err
	}
	if m.Type == "" {
		return Message{}, errors.New("a message has no type")
	}
	return m, nil
}
