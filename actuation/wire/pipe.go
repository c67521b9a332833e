package wire

import (
	"sync"
	"time"

	"tci/core"
)

const pipePeriod = 5 * time.Millisecond

// Pipe returns the two ends of a connection within one process. Messages go
// through their encoding, and arrive on the clock's next tick.
func Pipe(clock core.Clock) (Conn, Conn) {
	a, b := &pipeEnd{clock: clock, stop: func() {}}, &pipeEnd{clock: clock, stop: func() {}}
	a.peer, b.peer = b, a
	return a, b
}

type pipeEnd struct {
	clock core.Clock
	peer  *pipeEnd
	stop  func()

	mu    sync.Mutex
	inbox [][]byte
}

func (p *pipeEnd) Listen(handle func(Message)) {
	p.stop = p.clock.Every(pipePeriod, func() {
		p.mu.Lock()
		inbox := p.inbox
		p.inbox = nil
		p.mu.Unlock()
		for _, payload := range inbox {
			if m, err := Decode(payload); err == nil {
				handle(m)
			}
		}
	})
}

func (p *pipeEnd) Send(m Message) {
	payload, err := Encode(m)
	p.peer.mu.Lock()
	defer p.peer.mu.Unlock()
	if err == nil && len(p.peer.inbox) < queueDepth {
		p.peer.inbox = append(p.peer.inbox, payload)
	}
}

func (p *pipeEnd) Close() { p.stop() }
