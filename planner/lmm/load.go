package lmm

import (
	"context"

	"github.com/ollama/ollama/api"
)

// Load has Ollama load the model into memory, so that the first question does not wait for that. Other providers need nothing.
func (m *Model) Load(ctx context.Context) error {
	o, ok := m.provider.(*ollama)
	if !ok {
		return nil
	}
	call, cancel := context.WithTimeout(ctx, m.Timeout)
	defer cancel()
	err := o.probe(call)
	if err == nil {
		chat := o.chat(Request{})
		chat.Messages = nil
		err = o.client.Chat(call, chat, func(api.ChatResponse) error { return nil })
	}
	return m.explain(ctx, err, m.Timeout)
}
