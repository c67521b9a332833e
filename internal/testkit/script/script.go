// Package script plays a recorded model's replies back in tests. A reply is
// given only to the question that it was written for, about a picture that
// looks the same, so a loop that goes astray gets an error and no help.
package script

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"image"
	"image/jpeg"
	"regexp"
	"slices"

	"golang.org/x/image/draw"
)

//go:embed *.jsonl
var kept embed.FS

// Line is one reply.
type Line struct {
	Kind    string  `json:"kind"`
	Subject string  `json:"subject,omitempty"`
	Reply   string  `json:"reply"`
	Seconds float64 `json:"seconds"`
	// Thumbnail is the picture, as 24 x 16 grey levels.
	Thumbnail []byte `json:"thumbnail"`
}

var quotation = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// Request returns a line with the fields that tell one request from another.
func Request(kind, prompt string, picture []byte) (Line, error) {
	decoded, err := jpeg.Decode(bytes.NewReader(picture))
	if err != nil {
		return Line{}, err
	}
	small := image.NewGray(image.Rect(0, 0, 24, 16))
	draw.BiLinear.Scale(small, small.Rect, decoded, decoded.Bounds(), draw.Src, nil)
	line := Line{Kind: kind, Thumbnail: small.Pix}
	if !line.plans() && kind != "describe" {
		line.Subject = quotation.FindString(prompt)
	}
	return line, nil
}

func (l Line) plans() bool { return l.Kind == "checks" || l.Kind == "step" }

// distance is the mean difference in grey levels.
func (l Line) distance(other Line) float64 {
	sum := 0
	for i, level := range l.Thumbnail {
		sum += int(max(level, other.Thumbnail[i]) - min(level, other.Thumbnail[i]))
	}
	return float64(sum) / float64(len(l.Thumbnail))
}

// Script is the replies of one run.
type Script struct{ lines []Line }

// Load returns the replies that were kept for a scenario.
func Load(scenario string) (*Script, error) {
	data, err := kept.ReadFile(scenario + ".jsonl")
	s := &Script{}
	for decoder := json.NewDecoder(bytes.NewReader(data)); err == nil && decoder.More(); {
		s.lines = append(s.lines, Line{})
		err = decoder.Decode(&s.lines[len(s.lines)-1])
	}
	return s, err
}

// Answer gives the plan's replies once each and in order, and for any other
// question the reply about the closest picture.
func (s *Script) Answer(kind, prompt string, picture []byte) (Line, error) {
	asked, err := Request(kind, prompt, picture)
	if err != nil {
		return asked, err
	}
	if kind == "choose" && slices.Max(asked.Thumbnail)-slices.Min(asked.Thumbnail) < 3 {
		asked.Reply = `{"answer": "cannot tell"}` // The picture is blank.
		return asked, nil
	}
	best, least := -1, 8.0
	for i, line := range s.lines {
		if line.Kind != kind || line.Subject != asked.Subject {
			continue
		}
		if distance := line.distance(asked); distance < least {
			best, least = i, distance
		}
		if asked.plans() {
			break
		}
	}
	if best < 0 {
		return asked, fmt.Errorf("the script has no %s reply %s for this picture", kind, asked.Subject)
	}
	line := s.lines[best]
	if asked.plans() {
		s.lines = slices.Delete(s.lines, best, best+1)
	}
	return line, nil
}
