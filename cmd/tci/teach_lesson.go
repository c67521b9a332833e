package main

import (
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"tci/core"
	"tci/core/pix"
	"tci/core/textfile"
	"tci/perception/recognise"
	"tci/planner"
	"tci/planner/panel"
)

const (
	// A larger photo is stored at this longer side, but no part is shrunk below
	// keptSides for its shorter one.
	storedSide = 1920
	// maxNotes is in bytes, and leaves most of a panel's file for the rest.
	maxNotes = 64 << 10
)

// sourceFlag is the source of a part that a person gave.
const sourceFlag = "flag"

var keptSides = map[planner.PartKind]float64{planner.ControlPart: 16, planner.LampPart: 24, planner.DisplayPart: 64}

// lesson is what one photo teaches. Its boxes are in pixels of the photo.
type lesson struct {
	teachFlags
	photo        *image.RGBA
	parts        []planner.Part
	varying      []core.Box
	defaultPlace string

	// stored is the photo as it is kept.
	stored   *image.RGBA
	panel    string
	warnings []string
}

func (f teachFlags) lesson(photo *image.RGBA, defaultPlace string) (l *lesson, err error) {
	l = &lesson{teachFlags: f, photo: photo, defaultPlace: defaultPlace}
	if l.screen = strings.TrimSpace(f.screen); l.screen == "" {
		return nil, errors.New("--screen is empty; give the screen a name, such as main")
	}
	if slices.ContainsFunc(slices.Concat(f.says, f.forbid), func(text string) bool { return strings.TrimSpace(text) == "" }) {
		return nil, errors.New("--says or --forbid is empty; give its words")
	}
	for i, texts := range [][]string{f.controls, f.lamps, f.displays} {
		for _, text := range texts {
			if err := l.addPart(partKinds[i], text); err != nil {
				return nil, fmt.Errorf("--%s %w", partKinds[i], err)
			}
		}
	}
	for _, text := range f.varies {
		box, err := bareBox(text)
		if err == nil {
			box, err = l.inPhoto(box, text)
		}
		if err != nil {
			return nil, fmt.Errorf("--varies %w", err)
		}
		l.varying = append(l.varying, box)
	}
	if f.notesFile != "" {
		l.notes, err = readNotes(f.notesFile)
	}
	if len(l.notes) > maxNotes {
		err = fmt.Errorf("the notes are over the limit of %d kB; keep what a planner needs", maxNotes>>10)
	}
	return l, err
}

func (l *lesson) addPart(kind planner.PartKind, text string) (err error) {
	part := planner.Part{Kind: kind, Source: sourceFlag}
	if part.Name, part.Box, err = namedBox(text); err != nil {
		return err
	}
	if slices.ContainsFunc(l.parts, part.Clashes) {
		return fmt.Errorf("repeats the name %q, and case does not count; give each its own", part.Name)
	}
	part.Box, err = l.inPhoto(part.Box, text)
	l.parts = append(l.parts, part)
	return err
}

// inPhoto trims a box that was drawn a little over the edge. One that is far over was measured on another picture.
func (l *lesson) inPhoto(box core.Box, text string) (core.Box, error) {
	whole, size := box.Rect(), l.photo.Rect.Size()
	inside := whole.Intersect(l.photo.Rect)
	if 5*inside.Dx() < 4*whole.Dx() || 5*inside.Dy() < 4*whole.Dy() {
		return box, fmt.Errorf("is %q, which is outside the photo; that is %dx%d when upright, so give the box in those pixels", text, size.X, size.Y)
	}
	return core.BoxOf(inside), nil
}

func readNotes(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, 4*maxNotes))
	text := string(textfile.Decode(data))
	if strings.ContainsRune(text, 0) {
		return "", fmt.Errorf("%s is not plain text; copy the manual's words into a text file", path)
	}
	return text, err
}

// prepare makes the picture to store, once the parts are known.
func (l *lesson) prepare() error {
	size := l.photo.Rect.Size()
	scale := storedSide / float64(max(size.X, size.Y))
	for _, part := range l.parts {
		scale = max(scale, keptSides[part.Kind]/float64(min(part.Box.Rect().Dx(), part.Box.Rect().Dy())))
	}
	l.stored = pix.Resize(l.photo, pix.Scaled(size, min(1, scale)))
	if _, err := recognise.Describe(l.stored); err != nil {
		return fmt.Errorf("this photo could not be recognised later: %w; take a sharp one that shows the panel's print, or more of what is round it", err)
	}
	return nil
}

// storedBox rounds outwards, so that no box becomes empty.
func (l *lesson) storedBox(box core.Box) core.Box {
	from, to := core.BoxOf(l.photo.Rect), core.BoxOf(l.stored.Rect)
	for i, round := range []func(float64) float64{math.Floor, math.Floor, math.Ceil, math.Ceil} {
		box[i] = int(round(float64(box[i]*to[2+i%2]) / float64(from[2+i%2])))
	}
	return box
}

func (l *lesson) storedScreen(picture string) panel.Screen {
	screen := panel.Screen{Name: l.screen, Picture: picture, Says: l.says, Varies: listOf(l.varying, l.storedBox)}
	for _, part := range l.parts {
		regions := regionsByKind(&screen)[part.Kind]
		*regions = append(*regions, core.Region{Name: part.Name, Box: l.storedBox(part.Box)})
	}
	return screen
}
