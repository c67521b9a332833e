package robot

import (
	"tci/actuation/wire"
	"tci/core"
)

// answer replies to a command, or to a question about one. Only a command
// with a new number can start anything.
func (e *Endpoint) answer(m wire.Message) {
	reply := wire.Message{Type: wire.Result, Lease: m.Lease, Seq: m.Seq}
	switch {
	case m.Boot != e.boot || m.Lease != e.granted || e.granted == 0:
		reply.Status = core.Forgotten
	case e.running != nil && e.running.Seq == m.Seq:
		reply.Type = wire.Ack
	case m.Seq <= e.forgot:
		reply.Status = core.Forgotten
	case m.Seq <= e.highest:
		reply.Status = core.NeverRan
		for _, result := range e.results {
			if result.Seq == m.Seq {
				reply = result
			}
		}
	default:
		// A query uses up its number too, so that the delayed command cannot start after the answer "never ran".
		e.highest = m.Seq
		if reply.Status = e.objection(m); reply.Status != "" {
			e.keep(reply)
			break
		}
		e.running, reply.Type = &m, wire.Ack
		e.body.Start(m)
	}
	e.send(reply)
}

// objection returns why a new number does not start, or "".
func (e *Endpoint) objection(m wire.Message) core.Status {
	switch {
	case m.Type == wire.Query:
		return core.NeverRan
	case !e.holds(m):
		return core.NoLease
	case e.now().Sub(m.By) > 0:
		return core.Expired
	case !e.body.Abilities().Can(m.Do):
		return core.Unsupported
	case e.running != nil:
		return core.Busy
	}
	return ""
}

func (e *Endpoint) end(outcome core.Outcome) {
	result := wire.Message{Type: wire.Result, Lease: e.running.Lease, Seq: e.running.Seq, Outcome: outcome}
	e.running = nil
	e.keep(result)
	e.send(result)
}

func (e *Endpoint) keep(result wire.Message) {
	if e.results = append(e.results, result); len(e.results) > keptResults {
		e.forgot, e.results = max(e.forgot, e.results[0].Seq), e.results[1:]
	}
}
