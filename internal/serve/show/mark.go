package show

import (
	"cmp"
	"context"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"

	"tci/core"
	"tci/core/pix"
	"tci/internal/agent/aim"
	"tci/internal/memory"
	"tci/perception/looks"
	"tci/planner"
)

// Mark says what the boxed subject is, and how it shows success.
type Mark struct {
	Name string `json:"name"`
	// Cue is lamp, text or appearance. Now and Before are its states: lit or unlit, what it says, or the person's own words.
	Cue    core.Cue `json:"evidence"`
	Now    string   `json:"now"`
	Before string   `json:"before"`
	// Within is how many seconds the effect may take.
	Within float64 `json:"within"`
	// Change is true if the goal is to be pursued even where the state holds already.
	Change bool `json:"change"`
}

func (m Mark) check(view core.View) (check core.Check, was string, err error) {
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	name, now, was := oneLine(m.Name), oneLine(m.Now), oneLine(m.Before)
	check = core.Check{
		Cue: m.Cue, Subject: name, Expect: []string{now}, Change: m.Change, View: view, Surroundings: view.Turn != 0,
		Within: m.Within,
	}
	switch m.Cue {
	case core.Lamp:
		check.Question, check.Answers = "Is "+name+" lit or unlit?", []string{"lit", "unlit"}
		was = check.Answers[1-max(0, slices.Index(check.Answers, now))]
	case core.Appearance:
		check.Question, check.Answers = "What state is "+name+" in?", []string{now, was}
	case core.Text:
	default:
		return check, "", refuse("the evidence must be lamp, text or appearance")
	}
	if check, err = planner.TidyCheck(check); err != nil {
		return check, "", refuse("the mark %w", err)
	}
	return check, was, nil
}

// mark stores how the subject looks at success, and goes back to the controls.
func (d *Demonstration) mark(ctx context.Context, mark Mark, seen aim.Sighting) (err error) {
	if len(d.forward) == 0 || d.approached {
		return refuse("operate the controls first; what shows success is looked for from the last of them")
	}
	if d.check, d.stateBefore, err = mark.check(d.view); err != nil {
		return err
	}
	d.driver.Robot.FeedWatchdog(d.Planner.Timeout())
	d.after, d.before = memory.Example{Picture: seen.Image, Box: seen.Box}, memory.Example{}
	if _, found := looks.Carry(lookOf(d.after, ""), seen.Image); !found {
		return refuse("that could not be found again; draw the box round all of it, or back up to show more of what is round it")
	}
	for _, frame := range slices.Backward(d.untouched) {
		if box, found := looks.Carry(lookOf(d.after, ""), frame); found {
			d.before = memory.Example{Picture: frame, Box: box}
			break
		}
	}
	d.Log.Say("success", d.check.String())
	d.state.Stage, d.state.SeenBefore = undoing, d.before.Picture != nil && distinct(d.before, d.after)
	return d.goTo(ctx, core.View{})
}

func lookOf(shot memory.Example, state string) looks.Look {
	return looks.Look{Picture: shot.Picture, Box: shot.Box, State: state}
}

// distinct reports whether a later run could tell the two looks apart.
func distinct(before, after memory.Example) bool {
	thing, err := looks.New([]looks.Look{lookOf(before, "before"), lookOf(after, "after")})
	return err == nil && slices.Equal(thing.In(before.Picture).Like, []int{0}) && slices.Equal(thing.In(after.Picture).Like, []int{1})
}

// findMarked goes to see the marked subject once things are put back. If the subject is not found, the person is asked.
func (d *Demonstration) findMarked(ctx context.Context) error {
	if err := d.goTo(ctx, d.check.View); err != nil {
		return err
	}
	shot, err := d.driver.Look(ctx)
	if err != nil {
		return err
	}
	d.driver.Robot.FeedWatchdog(d.Planner.Timeout())
	if box, found := looks.Carry(lookOf(d.after, ""), shot.Image); found {
		return d.putBack(ctx, memory.Example{Picture: shot.Image, Box: box})
	}
	d.state.Stage, d.state.Chosen = finding, &core.Region{Name: d.check.Subject, Box: d.after.Box}
	return nil
}

func (d *Demonstration) putBack(ctx context.Context, before memory.Example) error {
	d.state.Stage = undoing
	if err := d.goTo(ctx, core.View{}); err != nil {
		return err
	}
	d.driver.Robot.FeedWatchdog(d.Planner.Timeout())
	return d.review(before, true)
}

func (d *Demonstration) review(before memory.Example, putBack bool) error {
	if !distinct(before, d.after) {
		return refuse("%s looks as it did at the success, so it is not put back, or it does not show success", d.check.Subject)
	}
	d.before, d.state.Stage, d.state.PutBack = before, reviewing, putBack
	d.state.Reverse = ""
	if len(d.reverse) > 0 && d.stateBefore != "" {
		d.state.Reverse = cmp.Or(planner.Opposite(d.Goal), "undo: "+d.Goal)
	}
	visit := d.Memory.Visit(d.Place)
	_, err := visit.Screens(d.forward[0].Aimed.Picture)
	d.state.Panel = d.freeName()
	if visit.Panel != nil {
		d.state.Panel = visit.Panel.Name
	}
	return err
}

// sideBySide shows each look with what is round it.
func sideBySide(shots ...memory.Example) *image.RGBA {
	const side, gap = 480, 12
	both := image.NewRGBA(image.Rect(0, 0, len(shots)*(side+gap)-gap, side))
	for i, shot := range shots {
		box := shot.Box.Rect()
		around := box.Inset(-max(box.Dx(), box.Dy(), 40)).Intersect(shot.Picture.Rect)
		scale := side / float64(max(around.Dx(), around.Dy()))
		size := pix.Scaled(around.Size(), scale)
		place := image.Rectangle{Max: size}.Add(image.Pt(i*(side+gap)+(side-size.X)/2, (side-size.Y)/2))
		draw.Draw(both, place, pix.Resize(pix.Crop(shot.Picture, around), size), image.Point{}, draw.Src)
		box = box.Sub(around.Min)
		box = image.Rectangle{Min: pix.Scaled(box.Min, scale), Max: pix.Scaled(box.Max, scale)}
		pix.Outline(both, box.Add(place.Min), 2, color.RGBA{R: 255, B: 255, A: 255})
	}
	return both
}
