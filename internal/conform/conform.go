// Package conform tests a robot against docs/protocol.md, from the runtime's end.
//
// It must send what no runtime would, such as a late or a repeated command, so
// it speaks to the robot without the gate. It sends no cmd at all unless armed.
package conform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"tci/actuation/wire"
	"tci/core"
)

// Options set up a check.
type Options struct {
	// Armed allows the rules that need a motion.
	Armed bool
	// Action is the motion to use, or "" for the mildest on offer. Force is for an action on a control.
	Action core.Verb
	Force  float64
	// ConnectTimeout bounds the wait for the first hello, and MotionTimeout one motion.
	ConnectTimeout, MotionTimeout time.Duration
	// Say tells the person beside the robot what is happening.
	Say func(topic, text string)
}

// The statuses of a rule.
const (
	Pass = "pass"
	Fail = "fail"
	Skip = "skip"
)

// Finding is how the robot did on one rule.
type Finding struct {
	Rule   string `json:"rule"`
	Says   string `json:"says"`
	Status string `json:"status"`
	Detail string `json:"detail,omitempty"`
}

// Report is the whole check.
type Report struct {
	Robot string `json:"robot"`
	// Passed is true if no rule failed. Without Armed, some are skipped.
	Passed bool      `json:"passed"`
	Armed  bool      `json:"armed"`
	Rules  []Finding `json:"rules"`
	// Motions counts the commands that should have started, to compare with what a person saw.
	Motions int `json:"motions"`
}

type rule struct {
	name, says string
	moves      bool
	test       func(*probe) error
}

var rules = []rule{
	{"hello", "a hello gives the version, a boot number and known actions", false, (*probe).testHello},
	{"clock", "beats come every 200 ms, with a clock in milliseconds", false, (*probe).testClock},
	{"lease", "one runtime at a time holds the lease, and can give it back", false, (*probe).testLease},
	{
		"query", "a question about an unseen number gets never_ran, and one from another boot or lease gets forgotten",
		false, (*probe).testQuery,
	},
	{"checksum", "a damaged message is dropped, and the next one is read", false, (*probe).testChecksum},
	{"stop", "a stop is confirmed and ends the lease, and an earlier claim cannot undo it", false, (*probe).testStop},
	{"latch", "a latched stop bars every claim until an unlatch", false, (*probe).testLatch},
	{"heartbeat", "beats keep the lease, which ends within a second of the last", false, (*probe).testHeartbeat},
	{"bye", "the holder's last will ends the lease", false, (*probe).testBye},
	{"once", "a repeated command runs once, and gets the stored result", true, (*probe).testOnce},
	{"expiry", "a late command never starts", true, (*probe).testExpiry},
	{"order", "a number that was asked about or overtaken never starts", true, (*probe).testOrder},
	{"stranger", "a command of another boot or lease, or one that is not offered, never starts", true, (*probe).testStranger},
	{"stop-in-motion", "a stop halts a running command, and nothing starts after it", true, (*probe).testStopInMotion},
	{"lapse-in-motion", "a running command halts when the heartbeat lapses", true, (*probe).testLapseInMotion},
}

// skipped is why a rule could not be tried.
type skipped string

func (s skipped) Error() string { return string(s) }

// Check tries each rule. Its error is for a robot that could not be checked at all.
func Check(ctx context.Context, conn wire.Conn, options Options) (Report, error) {
	report := Report{Armed: options.Armed, Rules: []Finding{}}
	p := newProbe(ctx, conn, options)
	defer p.close()
	if err := p.begin(); err != nil {
		return report, err
	}
	report.Robot = p.hello.Name
	passed := true
	for _, rule := range rules {
		finding := Finding{Rule: rule.name, Says: rule.says, Status: Pass}
		if err := p.try(rule); err != nil {
			if _, fatal := errors.AsType[core.UnusableError](err); fatal || ctx.Err() != nil {
				return report, p.abandon(cmp.Or(context.Cause(ctx), err))
			}
			finding.Status, finding.Detail = Fail, err.Error()
			if errors.As(err, new(skipped)) {
				finding.Status = Skip
			}
		}
		options.Say(finding.Status, fmt.Sprintf("%s: %s", rule.name, rule.says))
		if finding.Detail != "" {
			options.Say("", finding.Detail)
		}
		report.Rules, report.Motions = append(report.Rules, finding), p.motions
		passed = passed && finding.Status != Fail
	}
	report.Passed = passed
	return report, nil
}

// try repeats a rule that failed while this machine stalled, since the robot then missed our heartbeat through no fault of its own.
func (p *probe) try(r rule) (err error) {
	if r.moves && !p.Armed {
		return skipped("it needs --arm")
	}
	if r.moves && p.Action == "" {
		return skipped("the robot offers no action that this check can use")
	}
	const tries = 3
	for range tries {
		p.stalled.Store(false)
		if err = r.test(p); err == nil || p.ctx.Err() != nil || !p.stalled.Load() {
			break
		}
	}
	return err
}

func (p *probe) begin() (err error) {
	if p.hello, err = p.askWithin(p.ConnectTimeout, wire.Message{Type: wire.Hi}, is(wire.Hello)); err != nil {
		silent := core.Unusable("robot: no hello within %s; check that it is on, and its baud rate or topic", p.ConnectTimeout)
		return cmp.Or(context.Cause(p.ctx), silent)
	}
	if p.hello.Held {
		p.pause(longestLapse + grace) // The lease's holder may have just gone.
		if now, err := p.status(); err != nil || now.Held {
			return cmp.Or(context.Cause(p.ctx), core.Unusable("robot: another runtime is driving it; stop that one first"))
		}
	}
	if p.hello.Latch {
		return core.Unusable("robot: a stop is latched; when all is clear, end it with `tci robot release`")
	}
	return p.chooseMotion()
}

// abandon stops the robot, under a fresh deadline.
func (p *probe) abandon(cause error) error {
	p.ctx = context.WithoutCancel(p.ctx)
	if _, err := p.stop(false); err != nil {
		return fmt.Errorf("%w; the robot did not confirm the stop, so use its stop button", cause)
	}
	return cause
}
