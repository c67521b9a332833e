package conform

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"tci/actuation/wire"
	"tci/core"
)

// motions are small and slow, the mildest first. Each should take two seconds,
// so that it can be cut short. The sign alternates, to end near the start.
var motions = []struct {
	wire.Message
	words string
}{
	{wire.Message{Do: core.Turn, Degrees: 10, Spin: 5}, "turn 10° to each side"},
	{wire.Message{Do: core.Look, Pan: 10, Spin: 5}, "pan its head 10° to each side"},
	{wire.Message{Do: core.Strafe, Metres: 0.06, Speed: 0.03}, "strafe 6 cm to each side"},
	{wire.Message{Do: core.BackUp, Metres: 0.06, Speed: 0.03}, "back up by 6 cm"},
	{wire.Message{Do: core.Hold, Seconds: 2}, "hold whatever is in front of its camera"},
	{wire.Message{Do: core.Press, Count: 1}, "press whatever is in front of its camera"},
	{wire.Message{Do: core.Flip, Direction: "up"}, "flip whatever is in front of its camera"},
	{wire.Message{Do: core.Rotate, Degrees: 15}, "rotate whatever is in front of its camera"},
	{wire.Message{Do: core.Swipe, Direction: "up", Metres: 0.01}, "swipe whatever is in front of its camera"},
}

func (p *probe) chooseMotion() error {
	var usable []core.Verb
	for _, motion := range motions {
		if !slices.Contains(p.hello.Actions, motion.Do) {
			continue
		}
		usable = append(usable, motion.Do)
		if p.Action == "" || p.Action == motion.Do {
			p.Action = motion.Do
			if p.Armed {
				p.Say("motion", "the robot will "+motion.words+", a few times")
			}
			return nil
		}
	}
	if p.Action != "" {
		return fmt.Errorf("--action is %s, but this check can use only %v of what the robot offers", p.Action, usable)
	}
	return nil
}

// command returns a command with a new number, which expires after life.
func (p *probe) command(life time.Duration) (m wire.Message, err error) {
	now, err := p.status()
	for _, motion := range motions {
		if motion.Do == p.Action {
			m = motion.Message
		}
	}
	p.seq++
	m.Type, m.Boot, m.Lease, m.Seq, m.By = wire.Command, p.hello.Boot, p.lease, p.seq, now.Now+wire.Millis(life.Milliseconds())
	if p.motions%2 == 1 {
		m.Degrees, m.Pan = -m.Degrees, -m.Pan
		if m.Do == core.Strafe {
			m.Metres = -m.Metres
		}
	}
	if m.Do.UI() {
		m.Pixel, m.Size, m.Ray, m.At, m.Force = &core.Point{640, 360}, &core.Point{1280, 720}, &[3]float64{0, 0, 1}, now.Now, p.Force
		if p.hello.MaxForce > 0 {
			m.Force = min(m.Force, p.hello.MaxForce)
		}
	}
	return m, err
}

// timely takes a new lease, and returns a command that the robot should start.
func (p *probe) timely() (wire.Message, error) {
	if err := p.claim(); err != nil {
		return wire.Message{}, err
	}
	return p.command(p.MotionTimeout)
}

// start returns a running command, and the mark from before it.
func (p *probe) start() (m wire.Message, mark int, err error) {
	if m, err = p.timely(); err != nil {
		return m, 0, err
	}
	mark = p.mark()
	answer, err := p.ask(m, about(m))
	if err == nil && answer.Type == wire.Result && !answer.Started() {
		err = fmt.Errorf("a timely %s got %s", m.Do, answer.Status)
	}
	p.motions++
	return m, mark, err
}

func resultOf(command wire.Message) func(wire.Message) bool {
	return func(m wire.Message) bool { return m.Type == wire.Result && about(command)(m) }
}

func (p *probe) testOnce() error {
	m, mark, err := p.start()
	if err != nil {
		return err
	}
	p.send(m)
	result, ended := p.await(mark, p.MotionTimeout, resultOf(m))
	switch {
	case !ended:
		return fmt.Errorf("its %s did not end within %s", m.Do, p.MotionTimeout)
	case !slices.Contains([]core.Status{core.Finished, core.NoContact, core.Unreachable, core.Blocked}, result.Status):
		return fmt.Errorf("a %s that was repeated while it ran got %q", m.Do, result.Status)
	}
	query := p.ours(wire.Query)
	query.Seq = m.Seq
	for _, again := range []wire.Message{m, query} {
		answer, err := p.ask(again, about(m))
		switch {
		case err != nil:
			return fmt.Errorf("a %s about a command that had ended got no answer", again.Type)
		case answer.Type == wire.Ack:
			return errors.New("a command that had ended was started again")
		case answer.Outcome != result.Outcome:
			return fmt.Errorf("the result was %+v, and then %+v", result.Outcome, answer.Outcome)
		}
	}
	return nil
}

func (p *probe) testExpiry() error {
	return inTurn(p.claim, func() error {
		m, err := p.command(-time.Millisecond)
		if err != nil {
			return err
		}
		return p.refused(m, core.Expired, "a command whose time had passed")
	})
}

func (p *probe) testOrder() error {
	overtaken, err := p.timely()
	if err != nil {
		return err
	}
	asked, query := overtaken, p.query()
	asked.Seq = query.Seq
	return inTurn(
		func() error { return p.refused(query, core.NeverRan, "a question about an unseen number") },
		func() error { return p.refused(asked, core.NeverRan, "a command that had been asked about") },
		func() error { return p.refused(overtaken, core.NeverRan, "a command with an old number") },
	)
}

func (p *probe) testStranger() error {
	m, err := p.timely()
	if err == nil {
		err = p.fromStrangers(m)
	}
	if err != nil {
		return err
	}
	m.Do, m.Seq = "no_such_action", m.Seq+1
	return p.refused(m, core.Unsupported, "an action that it does not offer")
}

const tooQuick = skipped("the motion ended before it could be cut short; choose a slower one with --action")

func (p *probe) testStopInMotion() error {
	m, mark, err := p.start()
	if err != nil {
		return err
	}
	if _, err := p.stop(false); err != nil {
		return err
	}
	// What ended before the stop was confirmed may have ended by itself.
	first, _ := p.first(mark, func(heard wire.Message) bool { return heard.Type == wire.Stopped || resultOf(m)(heard) })
	halted := p.halted(m, mark, "a stop")
	if first.Type == wire.Result && first.Status != core.Runstopped {
		halted = tooQuick
	}
	m.Seq++
	if err := p.refused(m, core.NoLease, "a command after a stop"); err != nil {
		return err
	}
	return halted
}

func (p *probe) halted(m wire.Message, mark int, cause string) error {
	switch result, ended := p.await(mark, answerTimeout, resultOf(m)); {
	case !ended:
		return fmt.Errorf("its %s had not ended %s after %s", m.Do, answerTimeout, cause)
	case result.Status != core.Runstopped:
		return fmt.Errorf("its %s went on after %s, and ended as %s", m.Do, cause, result.Status)
	}
	return nil
}

func (p *probe) testLapseInMotion() error {
	m, mark, err := p.start()
	if err != nil {
		return err
	}
	p.beating.Store(nil)
	if result, ended := p.await(mark, longestLapse+grace, resultOf(m)); ended && result.Status != core.Runstopped {
		return tooQuick
	}
	return inTurn(
		func() error { return p.ended("a second after the last beat") },
		func() error { return p.halted(m, mark, "the lapse") },
	)
}
