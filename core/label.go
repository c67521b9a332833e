package core

import "cmp"

// Label is a line of print, a standard symbol, or a part of a panel that bears neither.
type Label struct {
	// Kind is the part that the label is, or lies on.
	Kind LabelKind `json:"kind,omitempty"`
	// Text is the line of print, or a symbol written as text, such as ▲. It is empty for a part with neither.
	Text string `json:"text"`
	Box  Box    `json:"box"`
	// Confidence is the probability of the text or symbol, from 0 to 1.
	Confidence float64 `json:"confidence"`
	// Outline is the box of the part that Kind names.
	Outline Box `json:"outline,omitzero"`
	// Paragraph is the box of the lines that belong together, where they lie on no control or name plate.
	Paragraph Box `json:"paragraph,omitzero"`
	// Glare is true when part of the outline is washed out, and may hide letters.
	Glare  bool   `json:"glare,omitempty"`
	Symbol Symbol `json:"symbol,omitempty"`
	// Button is the control that the label stands beside, and names.
	Button Box `json:"button,omitzero"`
	// Inert is true where a press would do nothing: on a readout, or on a name whose control was not found.
	Inert bool `json:"inert,omitempty"`
	// Faint is true of an unlabelled part that the detector is unsure of. It is never a target, but it can make a target ambiguous.
	Faint bool `json:"faint,omitempty"`
}

// Legend reports whether the label names a control. Such a label says nothing about the device's state.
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
	KindSlider      LabelKind = "slider"
	KindDisplay     LabelKind = "display"
	KindLamp        LabelKind = "lamp"
)

// Control reports whether a finger operates this kind of part.
func (k LabelKind) Control() bool {
	return k == KindKey || k == KindRocker || k == KindLever || k == KindKnob || k == KindSlider
}

// TwoEnded reports whether this kind of part is thrown one way or the other, and does nothing when pushed in its middle.
func (k LabelKind) TwoEnded() bool { return k == KindRocker || k == KindLever }

// Symbol is a standard sign on a key.
type Symbol string

// The symbols. Left also stands for back, and Right for play.
const (
	Up            Symbol = "up"
	Down          Symbol = "down"
	Left          Symbol = "left"
	Right         Symbol = "right"
	DoorOpen      Symbol = "door open"
	DoorClose     Symbol = "door close"
	Bell          Symbol = "alarm bell"
	Power         Symbol = "power"
	Phone         Symbol = "phone"
	EmergencyStop Symbol = "emergency stop"
	FireAlarm     Symbol = "fire alarm"
	Plus          Symbol = "plus"
	Minus         Symbol = "minus"
)

var likenesses = map[Symbol]string{
	Up: "▲", Down: "▼", Left: "◀", Right: "▶", DoorOpen: "◀|▶", DoorClose: "▶|◀",
	Bell: "🔔", Power: "⏻", Phone: "☎", Plus: "+", Minus: "-",
}

// Likeness is the symbol as text, or else its name.
func (s Symbol) Likeness() string { return cmp.Or(likenesses[s], string(s)) }

// CallsForHelp reports whether a key with this symbol raises an alarm or stops a machine in an emergency.
func (s Symbol) CallsForHelp() bool {
	return s == Bell || s == Phone || s == EmergencyStop || s == FireAlarm
}
