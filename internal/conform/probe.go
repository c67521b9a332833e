package conform

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"tci/actuation/wire"
	"tci/core"
)

const (
	answerTimeout = 2 * time.Second // For an answer that is due at once.
	resendPeriod  = 500 * time.Millisecond
	beatPeriod    = 100 * time.Millisecond
	longestLapse  = time.Second
	// grace allows for a message's round trip.
	grace = 100 * time.Millisecond
	// A robot that floods the link is still checked in bounded memory.
	maxHeard = 100_000
)

// probe is a runtime that can break the rules, and keeps all that it hears.
type probe struct {
	Options
	ctx       context.Context
	conn      wire.Conn
	hello     wire.Message
	id        uint32
	lease     uint32
	seq       uint32
	stops     uint32 // The stop messages that were sent from here.
	motions   int
	stopBeats func()
	// beating is the beat to send, or nil.
	beating atomic.Pointer[wire.Message]
	stalled atomic.Bool

	mu    sync.Mutex
	heard []heard
}

type heard struct {
	wire.Message
	at time.Time
}

func newProbe(ctx context.Context, conn wire.Conn, options Options) *probe {
	p := &probe{Options: options, ctx: ctx, conn: conn, id: wire.Identity(conn)}
	conn.Listen(func(m wire.Message) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if len(p.heard) < maxHeard {
			p.heard = append(p.heard, heard{m, time.Now()})
		}
	})
	last := time.Now()
	p.stopBeats = core.WallClock{}.Every(beatPeriod, func() {
		if time.Since(last) > 3*beatPeriod {
			p.stalled.Store(true)
		}
		last = time.Now()
		if beat := p.beating.Load(); beat != nil {
			conn.Send(*beat)
		}
	})
	return p
}

func (p *probe) close() {
	p.stopBeats()
	p.release()
}

// mark returns the index of the next message that will be heard.
func (p *probe) mark() int { return len(p.since(0)) }

func (p *probe) since(mark int) []heard {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.heard[mark:]
}

func is(kind wire.Type) func(wire.Message) bool {
	return func(m wire.Message) bool { return m.Type == kind }
}

func (p *probe) pause(d time.Duration) { _ = core.WallClock{}.Sleep(p.ctx, d) }

// first returns the first match since a mark.
func (p *probe) first(mark int, match func(wire.Message) bool) (wire.Message, bool) {
	messages := p.since(mark)
	i := slices.IndexFunc(messages, func(h heard) bool { return match(h.Message) })
	if i < 0 {
		return wire.Message{}, false
	}
	return messages[i].Message, true
}

func (p *probe) await(mark int, timeout time.Duration, match func(wire.Message) bool) (wire.Message, bool) {
	for deadline := time.Now().Add(timeout); ; p.pause(2 * time.Millisecond) {
		if m, ok := p.first(mark, match); ok || time.Now().After(deadline) || p.ctx.Err() != nil {
			return m, ok
		}
	}
}

// send sends nothing once the check is interrupted.
func (p *probe) send(m wire.Message) {
	if p.ctx.Err() != nil {
		return
	}
	if m.Type == wire.Stop {
		p.stops++
	}
	p.conn.Send(m)
}

func (p *probe) askWithin(timeout time.Duration, m wire.Message, match func(wire.Message) bool) (wire.Message, error) {
	mark := p.mark()
	for deadline := time.Now().Add(timeout); time.Now().Before(deadline) && p.ctx.Err() == nil; {
		p.send(m)
		if answer, ok := p.await(mark, min(resendPeriod, time.Until(deadline)), match); ok {
			return answer, nil
		}
	}
	return wire.Message{}, fmt.Errorf("a %s got no answer within %s", m.Type, timeout)
}

func (p *probe) ask(m wire.Message, match func(wire.Message) bool) (wire.Message, error) {
	return p.askWithin(answerTimeout, m, match)
}

// status returns a hello from after all that was sent so far. It asks twice,
// since the first hello may answer an earlier hi.
func (p *probe) status() (hello wire.Message, err error) {
	for range 2 {
		if hello, err = p.ask(wire.Message{Type: wire.Hi}, is(wire.Hello)); err != nil {
			return hello, err
		}
	}
	switch {
	case hello.Boot != p.hello.Boot:
		return hello, core.Unusable("robot: it restarted during the check")
	case hello.Stops-p.hello.Stops > p.stops:
		return hello, core.Unusable("robot: somebody else stopped it during the check")
	}
	return hello, nil
}

// ours returns a message with the robot's boot number and our lease.
func (p *probe) ours(kind wire.Type) wire.Message {
	return wire.Message{Type: kind, Boot: p.hello.Boot, Lease: p.lease}
}

func (p *probe) claiming(lease, id uint32) wire.Message {
	return wire.Message{Type: wire.Claim, Boot: p.hello.Boot, Lease: lease, ID: id}
}

func (p *probe) release() {
	p.beating.Store(nil)
	if p.lease != 0 {
		p.conn.Send(p.ours(wire.Release))
	}
}

// claim takes a new lease, so that no rule is affected by the rule before it.
func (p *probe) claim() error {
	p.release()
	now, err := p.status()
	if err == nil && now.Held {
		p.pause(longestLapse + grace)
		now, err = p.status()
	}
	if err != nil {
		return err
	}
	grant, err := p.ask(p.claiming(now.Lease, p.id), is(wire.Grant))
	if err != nil {
		return err
	}
	p.lease, p.seq = grant.Lease, 0
	p.beating.Store(new(p.ours(wire.Beat)))
	if grant.Lease != now.Lease+1 || grant.ID != p.id {
		return fmt.Errorf("a claim of lease %d by id %d was granted as lease %d to id %d", now.Lease, p.id, grant.Lease, grant.ID)
	}
	return nil
}

// ungranted sends a claim that must get no answer.
func (p *probe) ungranted(claim wire.Message, what string) error {
	mark := p.mark()
	p.send(claim)
	_, err := p.status()
	if grant, ok := p.first(mark, is(wire.Grant)); ok {
		p.lease = grant.Lease
		return errors.New(what + " was granted")
	}
	return err
}

// ended returns an error unless the lease is over.
func (p *probe) ended(after string) error {
	now, err := p.status()
	if err == nil && (now.Held || now.Lease <= p.lease) {
		return fmt.Errorf("%s, its hello says lease %d and held %t; it must be above %d, and not held", after, now.Lease, now.Held, p.lease)
	}
	return err
}

func (p *probe) stop(latch bool) (wire.Message, error) {
	id := wire.RandomID()
	confirms := func(m wire.Message) bool { return m.Type == wire.Stopped && m.ID == id }
	return p.ask(wire.Message{Type: wire.Stop, ID: id, Latch: latch}, confirms)
}

// about matches the answers to a command or a query.
func about(question wire.Message) func(wire.Message) bool {
	return func(m wire.Message) bool {
		return (m.Type == wire.Ack || m.Type == wire.Result) && m.Seq == question.Seq && m.Lease == question.Lease
	}
}

// refused sends a command or a query that must get the status, and no ack.
func (p *probe) refused(m wire.Message, want core.Status, what string) error {
	answer, err := p.ask(m, about(m))
	switch {
	case err != nil:
		return fmt.Errorf("%s got no answer; it must get %s", what, want)
	case answer.Type == wire.Ack:
		return fmt.Errorf("%s was started; it must get %s", what, want)
	case answer.Status != want:
		return fmt.Errorf("%s got %q, and not %s", what, answer.Status, want)
	}
	return nil
}

// inTurn stops at the first step that fails.
func inTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
