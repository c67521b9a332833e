package sim

import (
	"context"
	"slices"
	"sync"
	"time"

	"tci/planner/lmm"
)

// Clock is virtual: time passes only when somebody sleeps or calls Advance,
// and every tick that falls due runs then, in order.
type Clock struct {
	advancing sync.Mutex // Held while ticks run.

	mu      sync.Mutex
	now     time.Time
	tickers []*ticker
	// credit is time that has already passed in Together's first function. The second spends it before the clock advances.
	credit time.Duration
}

type ticker struct {
	period time.Duration
	due    time.Time
	tick   func()
}

// NewClock starts at the present time.
func NewClock() *Clock { return &Clock{now: time.Now().Round(time.Second)} }

// Now implements core.Clock.
func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

// Sleep implements core.Clock.
func (c *Clock) Sleep(ctx context.Context, d time.Duration) error {
	if ctx.Err() == nil {
		c.Advance(d)
	}
	return context.Cause(ctx)
}

// Advance lets time pass, such as the time that a model took. A tick must not call it.
func (c *Clock) Advance(d time.Duration) {
	c.advancing.Lock()
	defer c.advancing.Unlock()
	spent := min(max(d, 0), c.credit)
	c.credit -= spent
	end := c.Now().Add(max(d, 0) - spent)
	for next := c.step(end); next != nil; next = c.step(end) {
		next.tick()
	}
}

// Together implements core.Clock. It runs the two in turn, and charges the second only for what it takes beyond the first.
func (c *Clock) Together(ctx context.Context, first, second func(context.Context) error) error {
	setCredit := func(credit time.Duration) {
		c.advancing.Lock()
		defer c.advancing.Unlock()
		c.credit = credit
	}
	began := c.Now()
	if err := first(ctx); err != nil {
		return err
	}
	setCredit(c.Now().Sub(began))
	defer setCredit(0)
	return second(ctx)
}

// step moves to the next tick and returns it, or else moves to the end.
func (c *Clock) step(end time.Time) *ticker {
	c.mu.Lock()
	defer c.mu.Unlock()
	var next *ticker
	for _, t := range c.tickers {
		if !t.due.After(end) && (next == nil || t.due.Before(next.due)) {
			next = t
		}
	}
	c.now = end
	if next != nil {
		c.now, next.due = next.due, next.due.Add(next.period)
	}
	return next
}

// Every implements core.Clock.
func (c *Clock) Every(period time.Duration, tick func()) func() {
	c.mu.Lock()
	defer c.mu.Unlock()
	t := &ticker{period, c.now.Add(period), tick}
	c.tickers = append(c.tickers, t)
	return func() {
		c.advancing.Lock()
		defer c.advancing.Unlock()
		c.mu.Lock()
		defer c.mu.Unlock()
		c.tickers = slices.DeleteFunc(c.tickers, func(other *ticker) bool { return other == t })
	}
}

// Charge makes the world go on while a model thinks, for as long as it really took.
func (c *Clock) Charge(model *lmm.Model) {
	model.Use(func(ctx context.Context, request lmm.Request, ask lmm.AskFunc) (string, error) {
		start := time.Now()
		reply, err := ask(ctx, request)
		c.Advance(time.Since(start))
		return reply, err
	})
}
