package lmm

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"regexp"
	"strings"

	"tci/core"
)

// Profile is what a family of models can answer, and how it sees a picture.
// Every family can read.
type Profile struct {
	Family        string
	Points, Plans bool
	// Pixels is true when boxes are in pixels of the picture, and false when
	// they run from 0 to 1000.
	Pixels bool
	// YFirst is true when boxes are y1, x1, y2, x2.
	YFirst bool
	// BoxKey is the name under which the family was trained to give a box, if it has one.
	BoxKey string
	// Video is true when the model, by its provider, takes a Clip.
	Video bool
	// Terse is true when instructions and options swamp the model, so that it reads a lamp only if asked in a few words.
	Terse bool

	pattern *regexp.Regexp
	// The picture is sent at a size that the server has no reason to change,
	// since pixel boxes refer to the picture after the server's resizing.
	maxSide, minPixels, maxPixels, multiple int
	// pointPixels is the least area at which the model points well. Only some servers enlarge a picture to that themselves.
	pointPixels int
}

const defaultMaxSide = 1568

// The first pattern that matches a model's name wins.
var profiles = []Profile{
	{Family: "qwen3-vl", pattern: regexp.MustCompile(`qwen-?3`), Points: true, Plans: true, BoxKey: "bbox_2d", pointPixels: 1080 * 32 * 32},
	{
		Family: "qwen2.5-vl", pattern: regexp.MustCompile(`qwen-?2\.?5`), Points: true, Plans: true,
		BoxKey: "bbox_2d", Pixels: true, multiple: 28, minPixels: 1080 * 28 * 28, maxPixels: 1240 * 28 * 28,
	},
	{Family: "gemini", pattern: regexp.MustCompile(`gemini|gemma-?4`), Points: true, Plans: true, YFirst: true, BoxKey: "box_2d"},
	{Family: "claude", pattern: regexp.MustCompile(`claude`), Points: true, Plans: true, Pixels: true, maxPixels: 1_100_000},
	{Family: "gemma3", pattern: regexp.MustCompile(`gemma-?3`), Plans: true},
	{Family: "smolvlm", pattern: regexp.MustCompile(`smolvlm`), Terse: true, maxSide: 512},
	{Family: "reader", pattern: regexp.MustCompile(`moondream`)},
	{Family: "pixels", Points: true, Plans: true, Pixels: true},
	{Family: "generic", pattern: regexp.MustCompile(``), Points: true, Plans: true},
}

// Families lists the profiles' names.
func Families() []string { return core.Map(profiles, func(p Profile) string { return p.Family }) }

func profileFor(model, family string) (Profile, error) {
	for _, profile := range profiles {
		named := profile.pattern != nil && profile.pattern.MatchString(strings.ToLower(model))
		if family == profile.Family || (family == "" && named) {
			return profile, nil
		}
	}
	return Profile{}, fmt.Errorf("there is no profile %q; use one of %s", family, strings.Join(Families(), ", "))
}

// rank orders families by what they can do. A known family beats the generic one, which is only assumed to do everything.
func (p Profile) rank() int {
	rank := 0
	for _, merit := range []bool{p.Points, p.Plans, p.Points && p.Family != "generic"} {
		if merit {
			rank++
		}
	}
	return rank
}

// FitToPoint is Fit for a picture in which the model is to point.
func (p Profile) FitToPoint(size image.Point) image.Point {
	p.minPixels = max(p.minPixels, p.pointPixels)
	return p.Fit(size)
}

// Fit returns the size at which to send a picture.
func (p Profile) Fit(size image.Point) image.Point {
	maxSide := cmp.Or(p.maxSide, defaultMaxSide)
	pixels := float64(size.X * size.Y)
	scale := min(1, float64(maxSide)/float64(max(size.X, size.Y)))
	if p.maxPixels > 0 {
		scale = min(scale, math.Sqrt(float64(p.maxPixels)/pixels))
	}
	scale = max(scale, math.Sqrt(float64(p.minPixels)/pixels))
	step := max(1, p.multiple)
	side := func(length int) int { return step * max(1, int(math.Round(float64(length)*scale/float64(step)))) }
	return image.Pt(side(size.X), side(size.Y))
}
