package conform

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"tci/actuation/wire"
	"tci/core"
)

// The rules in this file send no command.

func (p *probe) testHello() error {
	switch hello := p.hello; {
	case hello.Version != wire.Version:
		return fmt.Errorf("v is %d, and not %d", hello.Version, wire.Version)
	case hello.Boot == 0:
		return errors.New("boot is missing or 0")
	case len(hello.Actions) == 0:
		return errors.New("it offers no actions")
	}
	for _, verb := range p.hello.Actions {
		if !verb.Aimed() && !verb.ChangesView() && verb != core.Retract && verb.Moves() {
			return fmt.Errorf("%q is no action of the protocol", verb)
		}
	}
	return nil
}

// testClock matters because a slow clock lets commands expire late. A busy link can
// spoil one measurement, so it makes up to three.
func (p *probe) testClock() (err error) {
	const length, leastBeats, tolerance = 1200 * time.Millisecond, 4, 0.25
	for range 3 {
		mark := p.mark()
		p.pause(length)
		beats := core.Filter(p.since(mark), func(h heard) bool { return h.Type == wire.Beat && h.Boot == p.hello.Boot })
		if len(beats) < leastBeats {
			err = fmt.Errorf("%d beats with its boot number came in %s", len(beats), length)
			continue
		}
		first, last := beats[0], beats[len(beats)-1]
		ours, robots := float64(last.at.Sub(first.at).Milliseconds()), float64(last.Now.Sub(first.Now))
		if robots > ours*(1-tolerance) && robots < ours*(1+tolerance) {
			return nil
		}
		err = fmt.Errorf("its clock went on by %g in %g ms", robots, ours)
	}
	return err
}

func (p *probe) testLease() error {
	return inTurn(p.claim,
		func() error {
			grant, err := p.ask(p.claiming(p.lease-1, p.id), is(wire.Grant))
			if err != nil || grant.Lease != p.lease {
				return errors.New("the holder's repeated claim did not get the same grant")
			}
			return nil
		},
		func() error { return p.ungranted(p.claiming(p.lease, p.id+1), "a second runtime's claim") },
		func() error { p.release(); return p.ended("after a release") },
		func() error { return p.ungranted(p.claiming(p.lease-1, p.id), "a claim that quoted an old lease") },
	)
}

func (p *probe) query() wire.Message {
	p.seq++
	m := p.ours(wire.Query)
	m.Seq = p.seq
	return m
}

// fromStrangers sends the message as if from another boot, and then from another lease.
func (p *probe) fromStrangers(m wire.Message) error {
	ofBoot, ofLease := m, m
	ofBoot.Boot++
	ofLease.Lease--
	return inTurn(
		func() error { return p.refused(ofBoot, core.Forgotten, fmt.Sprintf("a %s of another boot", m.Type)) },
		func() error { return p.refused(ofLease, core.Forgotten, fmt.Sprintf("a %s of an old lease", m.Type)) },
	)
}

func (p *probe) testQuery() error {
	return inTurn(p.claim,
		func() error { return p.refused(p.query(), core.NeverRan, "a question about an unseen number") },
		func() error { return p.fromStrangers(p.query()) },
	)
}

func (p *probe) testChecksum() error {
	if err := p.claim(); err != nil {
		return err
	}
	mark, damaged := p.mark(), p.query()
	sent := wire.SendAltered(p.conn, damaged, func(whole []byte) []byte {
		return bytes.Replace(whole, []byte(`"seq":1`), []byte(`"seq":9`), 1)
	})
	if !sent {
		return skipped("this link has no checksum")
	}
	if _, err := p.status(); err != nil {
		return err
	}
	if _, taken := p.first(mark, is(wire.Result)); taken {
		return errors.New("a query with a wrong checksum was answered")
	}
	wire.SendAltered(p.conn, damaged, func(whole []byte) []byte { return append([]byte("\xff\x00 noise @{"), whole[:len(whole)/2]...) })
	return p.refused(p.query(), core.NeverRan, "a question that followed noise")
}

func (p *probe) testStop() error {
	return inTurn(p.claim,
		func() error { _, err := p.stop(false); return err },
		func() error { return p.ended("after a stop") },
		func() error { return p.ungranted(p.claiming(p.lease-1, p.id), "a claim from before the stop") },
	)
}

func (p *probe) testLatch() error {
	stopped, err := p.stop(true)
	if err != nil {
		return err
	}
	now, err := p.status()
	if err != nil {
		return err
	}
	unlatch := wire.Message{Type: wire.Unlatch, Boot: now.Boot, Lease: now.Lease - 1}
	p.send(unlatch)
	barred := p.ungranted(p.claiming(now.Lease, p.id), "a claim during the latch, after an unlatch that quoted an old lease,")
	unlatch.Lease++
	_, err = p.ask(unlatch, func(m wire.Message) bool { return m.Type == wire.Beat && !m.Latch })
	switch {
	case !stopped.Latch || !now.Latch:
		return errors.New("its stopped and its hello do not both say latch")
	case barred != nil:
		return barred
	case err != nil:
		return errors.New("an unlatch did not end the latch")
	}
	return nil
}

func (p *probe) testHeartbeat() error {
	if lapse := time.Duration(p.hello.Lapse) * time.Millisecond; lapse > longestLapse {
		return fmt.Errorf("its lapse is %s", lapse)
	}
	return inTurn(p.claim,
		func() error {
			p.pause(longestLapse + grace)
			now, err := p.status()
			if err == nil && (!now.Held || now.Lease != p.lease) {
				return errors.New("the lease ended, though beats were sent")
			}
			return err
		},
		func() error {
			p.beating.Store(nil)
			p.pause(longestLapse + grace)
			return p.ended("a second after the last beat")
		},
	)
}

func (p *probe) testBye() error {
	return inTurn(p.claim, func() error {
		p.send(wire.Message{Type: wire.Bye, ID: p.id})
		return p.ended("after a bye")
	})
}
