// Package robot is the robot's end of the protocol, in Go. It keeps the rules
// that make a command run at most once and never late; a Body does the moving.
package robot

import (
	"sync"
	"time"

	"tci/actuation/wire"
	"tci/core"
)

const (
	tickPeriod = 10 * time.Millisecond
	beatPeriod = 200 * time.Millisecond
	// Results older than this many commands are forgotten.
	keptResults = 8
)

// Body moves. Its methods are never called concurrently, and must not block.
type Body interface {
	Abilities() core.Abilities
	// Start begins a command, when no other is running.
	Start(command wire.Message)
	// Poll reports the running command's outcome once it has ended.
	Poll() (outcome core.Outcome, ended bool)
	// Halt ends the running command now, and says how many presses it made.
	Halt() (presses int)
}

// Endpoint serves one body on one connection.
type Endpoint struct {
	conn     wire.Conn
	body     Body
	clock    core.Clock
	lapse    time.Duration
	boot     uint32
	booted   time.Time
	stopTick func()

	mu sync.Mutex
	// lease rises with every grant and every stop, so that a claim which was
	// sent before a stop cannot undo it.
	lease       uint32
	holder      uint32 // The runtime's id, or 0 when no lease is held.
	heard, beat time.Time
	stops       uint32
	latched     bool
	// The lease that the numbers below belong to, which may have ended.
	granted uint32
	highest uint32        // No number up to this will start any more.
	forgot  uint32        // Results up to this number may have been dropped.
	running *wire.Message // The command that is under way.
	results []wire.Message
}

// Serve starts an endpoint. The robot halts when the heartbeat has been away
// for the lapse.
func Serve(conn wire.Conn, body Body, clock core.Clock, lapse time.Duration) *Endpoint {
	e := &Endpoint{conn: conn, body: body, clock: clock, lapse: lapse, boot: wire.Identity(conn), booted: clock.Now()}
	conn.Listen(e.receive)
	e.stopTick = clock.Every(tickPeriod, e.tick)
	return e
}

// Close halts the body. The connection stays the caller's.
func (e *Endpoint) Close() {
	e.stopTick()
	e.mu.Lock()
	defer e.mu.Unlock()
	e.revoke()
}

func (e *Endpoint) now() wire.Millis {
	return wire.Millis(e.clock.Now().Sub(e.booted).Milliseconds())
}

func (e *Endpoint) send(m wire.Message) {
	m.Boot = e.boot
	e.conn.Send(m)
}

func (e *Endpoint) status(kind wire.Type) wire.Message {
	return wire.Message{Type: kind, Now: e.now(), Lease: e.lease, Held: e.holder != 0, Stops: e.stops, Latch: e.latched}
}

func (e *Endpoint) tick() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.checkLapse()
	if e.running != nil {
		if outcome, ended := e.body.Poll(); ended {
			e.end(outcome)
		}
	}
	if now := e.clock.Now(); now.Sub(e.beat) >= beatPeriod {
		e.beat = now
		e.send(e.status(wire.Beat))
	}
}

func (e *Endpoint) checkLapse() {
	if e.holder != 0 && e.clock.Now().Sub(e.heard) > e.lapse {
		e.revoke()
	}
}

// revoke halts the body. Nothing moves again until a runtime claims a new lease.
func (e *Endpoint) revoke() {
	e.holder = 0
	e.lease++
	if e.running != nil {
		e.end(core.Outcome{Status: core.Runstopped, Presses: e.body.Halt()})
	}
}

func (e *Endpoint) holds(m wire.Message) bool {
	return m.Boot == e.boot && m.Lease == e.lease && e.holder != 0
}

func (e *Endpoint) receive(m wire.Message) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.checkLapse()
	switch {
	case m.Type == wire.Stop: // A stop is obeyed whatever its version, boot and lease.
		e.revoke()
		e.stops, e.latched = e.stops+1, e.latched || m.Latch
		e.send(wire.Message{Type: wire.Stopped, ID: m.ID, Latch: e.latched})
	case m.Type == wire.Hi:
		hello, can := e.status(wire.Hello), e.body.Abilities()
		hello.Name, hello.Actions, hello.Lapse = can.Name, can.Verbs, uint32(e.lapse.Milliseconds())
		hello.MaxForce, hello.MaxTravel, hello.MaxReach = can.MaxForce, can.MaxTravel, can.Reach
		e.send(hello)
	case m.Version != wire.Version:
	case m.Type == wire.Claim:
		e.claim(m)
	case m.Type == wire.Beat && e.holds(m):
		e.heard = e.clock.Now()
	case m.Type == wire.Release && e.holds(m), m.Type == wire.Bye && m.ID == e.holder && e.holder != 0:
		e.revoke()
	case m.Type == wire.Unlatch && m.Boot == e.boot && m.Lease == e.lease:
		e.latched = false
	case m.Type == wire.Command, m.Type == wire.Query:
		e.answer(m)
	}
}

func (e *Endpoint) claim(m wire.Message) {
	if m.Boot != e.boot || m.ID == 0 {
		return
	}
	if e.holder == 0 && m.Lease == e.lease && !e.latched {
		e.lease++
		e.holder, e.heard = m.ID, e.clock.Now()
		e.granted, e.highest, e.forgot, e.results = e.lease, 0, 0, nil
	}
	if e.holder == m.ID {
		e.send(wire.Message{Type: wire.Grant, ID: m.ID, Lease: e.lease})
	}
}
