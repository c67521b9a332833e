package core

// These are the gate's events in a run's record.

// Intent is written before its command is sent.
type Intent struct {
	Command Command `json:"command"`
	// Heat is true if the command operates a heat source.
	Heat bool `json:"heat"`
	// Message is the protocol message, as it is sent.
	Message any `json:"message"`
}

// Reply is what became of the last Intent.
type Reply struct {
	Seq      uint64  `json:"seq"`
	Accepted bool    `json:"accepted"`
	Outcome  Outcome `json:"outcome"`
	Seconds  float64 `json:"seconds"`
}

// Refusal is a command that the gate did not send.
type Refusal struct {
	Command Command `json:"command"`
	Rule    string  `json:"rule"`
	Reason  string  `json:"reason"`
}

// Stop records that a stop was sent, and whether the robot confirmed it.
type Stop struct {
	Confirmed bool `json:"confirmed"`
}

// EventName is the "event" of each type's lines.
func (Intent) EventName() string  { return "command" }
func (Reply) EventName() string   { return "result" }
func (Refusal) EventName() string { return "refused" }
func (Stop) EventName() string    { return "stop" }
