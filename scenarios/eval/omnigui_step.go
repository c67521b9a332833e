package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// episode makes a question of each of its steps.
type episode struct {
	heading
	list  string
	media []folder
}

// omniTruth is a step's right action.
type omniTruth struct {
	Type gesture `json:"type"`
	Text string  `json:"text,omitempty"`
	// Target is a point or a box, from 0 to 1000. A swipe starts there, and ends at Lift.
	Target []float64 `json:"target,omitempty"`
	Lift   []float64 `json:"lift,omitempty"`
}

func (t omniTruth) touch() touch {
	action := touch{gesture: t.Type, Text: t.Text}
	if at := middleOf(t.Target); t.Type.isSwipe() {
		action.From, action.To = at, middleOf(t.Lift)
	} else if at != nil {
		action.X, action.Y = at[0], at[1]
	}
	return action
}

func middleOf(target []float64) []float64 {
	if n := len(target); n >= 2 {
		return []float64{(target[0] + target[n-2]) / 2, (target[1] + target[n-1]) / 2}
	}
	return nil
}

// perMille converts a point or a box in the row's pixels to the range 0 to 1000. It returns nil for anything else.
func (row omniRow) perMille(written json.RawMessage) []float64 {
	width, _ := row.Width.whole()
	height, _ := row.Height.whole()
	target := numbersIn(written)
	if (len(target) != 2 && len(target) != 4) || width <= 0 || height <= 0 {
		return nil
	}
	for i := range target {
		target[i] *= 1000 / float64([]int{width, height}[i%2])
	}
	return target
}

func (row omniRow) truth() (t omniTruth, err error) {
	number, err := row.Type.whole()
	t.Type = gesture(number)
	if err != nil || !t.Type.known() {
		return t, fmt.Errorf("its result_action_type is %q, and not from -1 to 11", row.Type)
	}
	if t.Type == typeText {
		t.Text = string(row.Text)
	}
	if t.Type.isSwipe() {
		t.Target, t.Lift = row.perMille(row.Touch), row.perMille(row.Lift)
	}
	if !t.Type.hasPoint() {
		return t, nil
	}
	if t.Target = row.perMille(row.Touch); t.Target == nil {
		return t, errors.New("its tap needs a point or box in result_touch_xy, with image_width and image_height")
	}
	return t, nil
}

// omniStep is all that the model is given for a step. It holds nothing of the step's own true action, or of later ones.
type omniStep struct {
	goal                        string
	earlier                     []touch
	older, screen, video, audio string
	media                       []folder
}

func (e episode) questions(rows []omniRow) (questions []question) {
	slices.SortStableFunc(rows, func(a, b omniRow) int { return naturally(string(a.Step), string(b.Step)) })
	length, _ := rows[0].Length.whole()
	var earlier []touch
	for i, row := range rows {
		q := question{heading: e.heading}
		step, err := row.Step.whole()
		q.Step, q.Steps, q.ID = step, max(length, len(rows)), fmt.Sprintf("%s/%d", e.Episode, step)
		q.Query, q.translation = row.goal(e.Group), strings.TrimSpace(row.Instruction)
		truth, fault := row.truth()
		switch {
		case err != nil || e.Episode == "" || (i > 0 && row.Step == rows[i-1].Step):
			err, q.ID = errors.New("its episode_id or step_id is missing, or used twice"), fmt.Sprint("#", row.number)
		case q.Query == "" || row.Image == "":
			err = errors.New("it lacks its instruction or image_path")
		case step != len(earlier):
			err = errors.New("an earlier step of its episode is missing or cannot be read")
		}
		if err = cmp.Or(row.fault, err, fault); err != nil {
			q.Problem = fmt.Sprintf("%s, row %d: %v", e.list, row.number, err)
			questions = append(questions, q)
			continue
		}
		s := omniStep{goal: q.Query, earlier: slices.Clip(earlier), screen: row.Image, video: row.Video, audio: row.Audio, media: e.media}
		if i >= 2 {
			s.older = rows[i-2].Image
		}
		q.Files, q.ask = []string{forwardSlashes(row.Image)}, s.ask
		q.Truth, _ = json.Marshal(truth)
		earlier, questions = append(earlier, truth.touch()), append(questions, q)
	}
	return questions
}

func (s omniStep) get(ctx context.Context, w *worker, name string, kind medium) (prepared, error) {
	at := slices.IndexFunc(s.media, func(f folder) bool {
		_, err := os.Stat(filepath.Join(f.base, forwardSlashes(name)))
		return err == nil
	})
	return w.cache.get(ctx, s.media[max(at, 0)], name, kind)
}

func (s omniStep) ask(ctx context.Context, w *worker, r *answer) error {
	screen := phonePrompt{goal: s.goal, earlier: s.earlier, grid: perMilleGrid}
	if s.older != "" {
		p, err := s.get(ctx, w, s.older, photo)
		if err != nil {
			return err
		}
		r.Shown = append(r.Shown, shown{"The screen two steps ago", p.Pictures[0].File})
	}
	if s.video != "" && !strings.Contains(w.Settings.Without, "video") {
		p, err := s.get(ctx, w, s.video, video)
		if err != nil {
			return err
		}
		r.Shown = append(r.Shown, w.cache.frames(p, "Video since the last action", w.Settings.Pictures-2)...)
	}
	if s.audio != "" && !strings.Contains(w.Settings.Without, "audio") {
		p, err := s.get(ctx, w, s.audio, sound)
		if err == nil && w.Settings.Hears {
			screen.sound, err = os.ReadFile(filepath.Join(w.Out, p.Sound))
		} else {
			screen.heard = p.Heard
		}
		if err != nil {
			return err
		}
	}
	p, err := s.get(ctx, w, s.screen, photo)
	if err != nil {
		return err
	}
	if !w.Settings.plain() {
		// A model points best on the grid that it was trained on.
		screen.grid.YFirst = w.model.Profile.YFirst
		if w.model.Profile.Pixels {
			screen.grid.Width, screen.grid.Height = p.Size.X, p.Size.Y
		}
	}
	now := shown{"The screen now", p.Pictures[0].File}
	r.Shown, r.Grid = append(r.Shown, now), screen.grid
	// The last picture gets no caption, which would shift its coordinates.
	if screen.prompt, err = w.newPrompt(ctx, r, len(r.Shown)-1, now); err == nil {
		r.Reply, err = screen.askNextAction(ctx, w.model)
	}
	return err
}
