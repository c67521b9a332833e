package actuation

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"tci/actuation/wire"
	"tci/core"
)

// Journal keeps the facts of each command. The intent is written before the
// command is sent, and a command whose intent cannot be written is not sent.
type Journal interface {
	Write(event string, data any) error
}

// Options set up a gate.
type Options struct {
	Limits Limits
	// ConnectTimeout bounds the wait for the robot's hello, and for its lease.
	ConnectTimeout time.Duration
	// MotionTimeout bounds one command.
	MotionTimeout time.Duration
	// Confirm refuses every UI command that a person has not confirmed.
	Confirm bool
	Clock   core.Clock
	Journal Journal
}

// A go_to may take as long as this many other motions.
const journeyMotions = 10

// Gate checks every command, and starts disarmed. Stop may be called at any
// time; the other methods are for the loop's own goroutine.
type Gate struct {
	options Options
	link    *link
	robot   core.Abilities
	armed   atomic.Bool
	began   time.Time
	moved   time.Time   // When the last motion ended.
	recent  []time.Time // When the UI commands of the last minute were sent.
	steps   int         // The UI commands that may have touched something.
	heated  string      // The last heat source that was operated.
	dialled string      // The digits that the latest UI commands pressed in a row.
	// located is the answer to the last locate, until the robot goes elsewhere.
	located location
}

type location struct {
	target string
	core.Outcome
}

// Connect greets the robot. The connection stays the caller's, to be closed
// after the gate.
func Connect(ctx context.Context, conn wire.Conn, options Options) (*Gate, error) {
	g := &Gate{options: options, link: newLink(conn, options.Clock), began: options.Clock.Now()}
	var err error
	if g.robot, err = g.link.greet(ctx, options.ConnectTimeout); err != nil {
		return nil, err
	}
	return g, options.Journal.Write("robot", g.robot)
}

// Arm takes the robot's lease. From now on, the loop must keep calling FeedWatchdog.
func (g *Gate) Arm(ctx context.Context) error {
	err := g.link.claim(ctx, g.options.ConnectTimeout)
	g.armed.Store(err == nil)
	return err
}

// Abilities returns what the robot declared.
func (g *Gate) Abilities() core.Abilities { return g.robot }

// FeedWatchdog announces a phase of the loop that takes at most d. If the next phase
// is not announced by then, the heartbeat ends and the robot stops.
func (g *Gate) FeedWatchdog(d time.Duration) { g.link.feedWatchdog(d) }

// Do sends one command and waits for its end. The gate's own objections are
// core.RefusedErrors. After any other error, the robot must be stopped.
func (g *Gate) Do(ctx context.Context, c core.Command) (core.Outcome, error) {
	now := g.options.Clock.Now()
	if err := context.Cause(ctx); err != nil {
		return core.Outcome{}, err
	}
	if refusal := g.Check(c); refusal != nil {
		if err := g.note(core.Refusal{Command: c, Rule: refusal.Rule, Reason: refusal.Reason}); err != nil {
			return core.Outcome{}, err
		}
		return core.Outcome{}, *refusal
	}
	limits := g.options.Limits
	// The age limit holds at the robot too: a command that is delayed past it expires.
	latestStart := now.Add(limits.MaxFrameAge)
	if needsFrame(c.Verb) {
		latestStart = c.Seen.Add(limits.MaxFrameAge)
	}
	limits.Force = lesser(limits.Force, g.robot.MaxForce)
	message, err := g.link.prepare(c, limits, latestStart)
	if err == nil {
		err = g.note(core.Intent{Command: c, Heat: c.Verb.UI() && heats(c), Message: message})
	}
	if err != nil {
		return core.Outcome{}, err
	}
	if c.Verb.UI() {
		g.recent = append(g.recent, now)
	}
	timeout := g.options.MotionTimeout + core.Seconds(c.Seconds)
	if c.Verb == core.GoTo {
		timeout *= journeyMotions
	}
	g.FeedWatchdog(2 * timeout)
	outcome, accepted, err := g.link.deliver(ctx, message, timeout)
	g.follow(c, outcome)
	seconds := g.options.Clock.Now().Sub(now).Seconds()
	return outcome, errors.Join(err, g.note(core.Reply{Seq: uint64(message.Seq), Accepted: accepted, Outcome: outcome, Seconds: seconds}))
}

func (g *Gate) note(event interface{ EventName() string }) error {
	return g.options.Journal.Write(event.EventName(), event)
}

// follow keeps what later checks need to know of a command.
func (g *Gate) follow(c core.Command, outcome core.Outcome) {
	if outcome.Started() && c.Verb.Moves() {
		g.moved = g.options.Clock.Now()
	}
	switch {
	case c.Verb == core.Locate:
		g.located = location{c.Target, outcome}
	case c.Verb.ChangesView():
		g.located = location{}
	case c.Verb.UI() && outcome.Touched():
		g.steps, g.dialled = g.steps+1, dial(g.dialled, c)
		if heats(c) {
			g.heated = cmp.Or(c.Target, "a control")
		}
	}
}

// Heated names the last control of a heat source that may have been operated, or is "".
func (g *Gate) Heated() string { return g.heated }

// Moved returns when the last motion ended.
func (g *Gate) Moved() time.Time { return g.moved }

// Stop halts the robot and ends the lease. A gate that was never armed sends
// nothing, since the robot may be another runtime's.
func (g *Gate) Stop() error {
	if !g.armed.Load() {
		return nil
	}
	var err error
	if _, confirmed := g.link.stop(false, stopTimeout); !confirmed {
		err = errors.New("the robot did not confirm the stop; it should halt by itself without our heartbeat, but check, and use its stop button")
	}
	return errors.Join(err, g.note(core.Stop{Confirmed: err == nil}))
}

// Close ends the heartbeat, and gives the lease back.
func (g *Gate) Close() { g.link.close() }
