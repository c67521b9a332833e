// Package teach stores one screen of a panel from a photo with boxes, and checks that the photo can then be read.
package teach

import (
	"cmp"
	"context"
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
	"tci/internal/inspect"
	"tci/internal/memory"
	"tci/perception/recognise"
	"tci/planner"
	"tci/planner/panel"
)

const (
	// A photo is shrunk to this longer side before it is stored, unless a part's shorter side would fall below its keptSides.
	storedSide = 1920
	// maxNotes is in bytes, and leaves most of a panel's file for the rest.
	maxNotes = 64 << 10
)

var keptSides = map[planner.PartKind]float64{planner.ControlPart: 16, planner.LampPart: 24, planner.DisplayPart: 64}

// Options are the flags of tci teach, as they were typed.
type Options struct {
	Screen, Place, Notes, NotesFile string
	// SetPlace and SetNotes replace the panel's own, even with "". Without SetPlace, a new panel gets the DefaultPlace.
	SetPlace, SetNotes                bool
	DefaultPlace                      string
	Controls, Lamps, Displays, Varies []string
	Says, Leads                       []string
	// Forbid and Allow name the controls to put on the panel's forbidden list, and to take off it.
	Forbid, Allow []string
	// Drawing is the file for the picture to check, or "" for a file in the panel's folder.
	Drawing string
}

// Annotation is a photo of one screen, with what a person says of it. Its boxes are in pixels of the photo.
type Annotation struct {
	Options
	Parts   []planner.Part
	photo   *image.RGBA
	varying []core.Box

	// stored is the photo as it is kept.
	stored   *image.RGBA
	panel    string
	warnings []string
}

// Annotate checks the options against the photo.
func Annotate(photo *image.RGBA, options Options) (a *Annotation, err error) {
	a = &Annotation{Options: options, photo: photo}
	if a.Screen = strings.TrimSpace(a.Screen); a.Screen == "" {
		return nil, errors.New("--screen is empty; give the screen a name, such as main")
	}
	if slices.ContainsFunc(slices.Concat(a.Says, a.Forbid), func(text string) bool { return strings.TrimSpace(text) == "" }) {
		return nil, errors.New("--says or --forbid is empty; give its words")
	}
	if a.Parts, err = inspect.ParseParts(photo.Rect, a.Controls, a.Lamps, a.Displays); err != nil {
		return nil, err
	}
	for _, text := range a.Varies {
		box, err := inspect.ParseBox(photo.Rect, text)
		if err != nil {
			return nil, fmt.Errorf("--varies %w", err)
		}
		a.varying = append(a.varying, box)
	}
	if a.NotesFile != "" {
		a.Notes, err = readNotes(a.NotesFile)
	}
	if len(a.Notes) > maxNotes {
		err = fmt.Errorf("the notes are over the limit of %d kB; keep what a planner needs", maxNotes>>10)
	}
	return a, err
}

// Store adds or replaces the screen in the named panel of a folder.
func (a *Annotation) Store(ctx context.Context, dir, name string) (Result, error) {
	if err := a.prepare(); err != nil {
		return Result{}, err
	}
	m, err := memory.Open(dir)
	if err = cmp.Or(err, context.Cause(ctx)); err != nil {
		return Result{}, err
	}
	if err := m.Update(name, a.apply); err != nil {
		return Result{}, err
	}
	result, err := a.review(m, dir)
	if err != nil {
		return Result{}, fmt.Errorf("the panel is stored, but cannot be checked: %w", err)
	}
	return result, nil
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
func (a *Annotation) prepare() error {
	size := a.photo.Rect.Size()
	scale := storedSide / float64(max(size.X, size.Y))
	for _, part := range a.Parts {
		scale = max(scale, keptSides[part.Kind]/float64(part.Box.ShortSide()))
	}
	a.stored = pix.Resize(a.photo, pix.Scaled(size, min(1, scale)))
	if _, err := recognise.Describe(a.stored); err != nil {
		const fix = "take a sharp one that shows the panel's print, or more of what is round it"
		return fmt.Errorf("this photo could not be recognised later: %w; %s", err, fix)
	}
	return nil
}

// storedBox scales a box to the stored picture. It rounds outwards, so that no box becomes empty.
func (a *Annotation) storedBox(box core.Box) core.Box {
	from, to := core.BoxOf(a.photo.Rect), core.BoxOf(a.stored.Rect)
	for i, round := range []func(float64) float64{math.Floor, math.Floor, math.Ceil, math.Ceil} {
		box[i] = int(round(float64(box[i]*to[2+i%2]) / float64(from[2+i%2])))
	}
	return box
}

func (a *Annotation) storedScreen(picture string) panel.Screen {
	screen := panel.Screen{Name: a.Screen, Picture: picture, Says: a.Says, Varies: core.Map(a.varying, a.storedBox)}
	for _, part := range a.Parts {
		regions := inspect.Regions(&screen, part.Kind)
		*regions = append(*regions, core.Region{Name: part.Name, Box: a.storedBox(part.Box)})
	}
	return screen
}
