package core

// Label is a line of print, a standard symbol, or a part of a panel that bears neither.
type Label struct {
	// Kind is the part that the label is, or lies on.
	Kind LabelKind `json:"kind,omitempty"`
	// Text is a symbol's likeness, such as ▲.
	Text string `json:"text"`
	Box  Box    `json:"box"`
	// Confidence is the mean probability of the characters, from 0 to 1.
	Confidence float64 `json:"confidence"`
	// Outline is the button-like shape round the text, if there is one.
	Outline Box `json:"outline,omitzero"`
	// Glare is true when part of the outline is washed out, and may hide letters.
	Glare  bool   `json:"glare,omitempty"`
	Symbol Symbol `json:"symbol,omitempty"`
	// Button is the blank key that the label stands beside.
	Button Box `json:"button,omitzero"`
	// Inert is true where a press would do nothing: on a display, or on a plate whose button was not found.
	Inert bool `json:"inert,omitempty"`
}

// Legend reports whether the label names a control, which says nothing of the device's state.
func (l Label) Legend() bool { return l.Kind.Control() || l.Kind == KindPlate || l.Button != Box{} }

// LabelKind is a kind of part of a panel.
type LabelKind string

// The kinds. KindText is print that lies on no detected part.
const (
	KindText        LabelKind = ""
	KindKey         LabelKind = "key"
	KindPlate       LabelKind = "name plate"
	KindRocker      LabelKind = "rocker"
	KindLever       LabelKind = "lever"
	KindSwitchPlate LabelKind = "switch plate"
	KindKnob        LabelKind = "knob"
	KindDisplay     LabelKind = "display"
	KindLamp        LabelKind = "lamp"
)

// Control reports whether a finger operates this kind of part.
func (k LabelKind) Control() bool {
	return k == KindKey || k == KindRocker || k == KindLever || k == KindKnob
}

// Symbol is a standard sign on a key.
type Symbol string

// The symbols. Left also stands for back, and Right for play.
const (
	Up        Symbol = "up"
	Down      Symbol = "down"
	Left      Symbol = "left"
	Right     Symbol = "right"
	DoorOpen  Symbol = "door open"
	DoorClose Symbol = "door close"
	Bell      Symbol = "alarm bell"
	Power     Symbol = "power"
)

// Likeness is the symbol as text.
func (s Symbol) Likeness() string {
	return map[Symbol]string{Up: "▲", Down: "▼", Left: "◀", Right: "▶", DoorOpen: "◀|▶", DoorClose: "▶|◀", Bell: "🔔", Power: "⏻"}[s]
}
