package core

import "time"

// Place says how far the box of some evidence can be trusted. It is "" where other viewpoints neither confirm nor dispute the box.
type Place string

// The values of Place.
const (
	// Confirmed is a box that separate viewpoints agree on, or that an on-board network found.
	Confirmed Place = "agreed"
	// Outlier is a box that another viewpoint disputes.
	Outlier Place = "astray"
)

// ErrorRate is how often a source of evidence is wrong.
type ErrorRate struct {
	// Fresh errors are drawn anew at each viewpoint, and Persistent ones hold from all of them. Both are shares of the answers.
	Fresh      float64 `json:"fresh" yaml:"fresh"`
	Persistent float64 `json:"persistent" yaml:"persistent"`
}

// Evidence is one answer about one frame.
type Evidence struct {
	// Source gave the answer: a model's name, "labels", "pixels", "memory", "sound" or "sim".
	Source string `json:"source"`
	// Answer is a closed answer, a transcription, or CannotTell.
	Answer string `json:"answer"`
	// Turned is the same reader's answer to "which of these is wrong?", if it was asked.
	Turned string `json:"turned,omitempty"`
	// Errors are the reader's, where they have been measured.
	Errors ErrorRate `json:"errors,omitzero"`

	// An answer with none of the next four flags is a model's reading.

	// Measured is true of the label reader, a taught panel, the microphone and measurements in pixels.
	Measured bool `json:"measured,omitempty"`
	// Segments is true of the built-in reader of segment displays, when there is no label reader to check its answer.
	Segments bool `json:"segments,omitempty"`
	// Glow is true of the lamp reader's answer about this one frame.
	Glow bool `json:"glow,omitempty"`
	// Learned is true of a match with a stored picture, whose state a model named in an earlier run.
	Learned bool `json:"learned,omitempty"`

	// Blank is true of a reading of a blank picture, which tests whether the reader looks at all.
	Blank bool `json:"blank,omitempty"`
	// Absent is true if the subject was looked for, and is not in the frame.
	Absent bool `json:"absent,omitempty"`
	// Watched is how many seconds a lamp was watched for. The answer is then Steady, Blinking or CannotTell.
	Watched float64 `json:"watched,omitempty"`
	// Level is the mean brightness from 0 to 255, for the Brightness cue.
	Level float64 `json:"level,omitempty"`
	// Compared is what pixels say became of the subject since the frame that was captured at Since,
	// from the same viewpoint: Same, "changed", "lit", "unlit", or Moving if it keeps changing.
	Compared string    `json:"compared,omitempty"`
	Since    time.Time `json:"since,omitzero"`
	// Coarse is true of a comparison from so far off that a few letters could change unnoticed.
	Coarse bool `json:"coarse,omitempty"`

	// Track identifies, across frames, the object that the box is on. Place says how far that track is trusted.
	Track int   `json:"track,omitempty"`
	Place Place `json:"place,omitempty"`
	// Viewpoint is the same for frames that were taken from the same pose.
	Viewpoint int       `json:"viewpoint"`
	Captured  time.Time `json:"captured"`
	// Frame is the picture's file in the run record.
	Frame string `json:"frame,omitempty"`
	Crop  Box    `json:"crop,omitzero"`
}

// The sources other than models.
const (
	SourceLabels = "labels"
	SourceMemory = "memory"
	SourcePixels = "pixels"
	SourceSound  = "sound"
)
