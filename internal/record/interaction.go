package record

import "tci/core"

// Interaction is one action in a replayed video, with the states before and after it. Times are seconds from the video's start.
type Interaction struct {
	T      float64 `json:"t"`
	Action string  `json:"action"`
	// Touched is true if a finger was seen to act. Key is the name of what it touched, if that was read.
	Touched bool   `json:"touched"`
	Key     string `json:"key,omitempty"`
	// Box is round what was touched, in the video's pixels at T.
	Box     core.Box      `json:"box,omitzero"`
	Changes []StateChange `json:"changes"`
}

// StateChange is a change in what one part of a panel shows.
type StateChange struct {
	T    float64        `json:"t"`
	Part string         `json:"part"`
	Kind core.LabelKind `json:"kind,omitempty"`
	// Box is in the video's pixels at T.
	Box    core.Box  `json:"box"`
	Before PartState `json:"before"`
	After  PartState `json:"after"`
}

// PartState is what a part showed. From and To are the first and last times that it was seen so.
type PartState struct {
	// Value is empty if nothing could read it.
	Value  string  `json:"value"`
	Source string  `json:"source"`
	From   float64 `json:"from"`
	To     float64 `json:"to"`
	// Frame is the record's picture that shows it best, and Crop the part's box in that.
	Frame string   `json:"frame"`
	Crop  core.Box `json:"crop"`
}
