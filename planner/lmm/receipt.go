package lmm

import "strings"

// Receipt is what is known of a call besides its reply.
type Receipt struct {
	Tokens Tokens
	// CutOff is true if the reply ended at its limit of tokens.
	CutOff bool

	// pieces spell the reply, where the server gave probabilities.
	pieces []piece
}

// Tokens are a server's own counts, and zero where it gives none.
type Tokens struct {
	// Input includes Cached, and Output includes thinking.
	Input  int `json:"input"`
	Cached int `json:"cached"`
	Output int `json:"output"`
}

// Add counts a further call.
func (t *Tokens) Add(other Tokens) {
	t.Input, t.Cached, t.Output = t.Input+other.Input, t.Cached+other.Cached, t.Output+other.Output
}

// cutOff handles a reply that ended at its limit of tokens. Any start of an answer
// goes to the parser, which may find it complete, or else ask again.
func (r *Receipt) cutOff(text string) (string, error) {
	r.CutOff = true
	if strings.TrimSpace(text) == "" || (strings.Contains(text, "<think>") && !strings.Contains(text, "</think>")) {
		return "", errThinking
	}
	return text, nil
}
