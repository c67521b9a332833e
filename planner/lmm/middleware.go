package lmm

import "context"

// Middleware stands between a caller and a model, to record, time or change the calls.
type Middleware func(ctx context.Context, request Request, next AskFunc) (string, error)

// Use passes every later call through the middleware, outside any that was added before.
// The returned function removes the middleware, along with all that was added after it.
func (m *Model) Use(middleware Middleware) (remove func()) {
	next := m.Ask
	m.Ask = func(ctx context.Context, request Request) (string, error) { return middleware(ctx, request, next) }
	return func() { m.Ask = next }
}

// With returns a copy of the model whose calls pass through the middleware.
func (m *Model) With(middleware Middleware) *Model {
	own := *m
	own.Use(middleware)
	return &own
}
