package export

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"

	"tci/core/ledger"
)

// heldFolder has all that would give a held answer away.
const heldFolder = "held"

// row is a question in a vqa.json. The keys after the paths are ours, and no loader needs them.
type row struct {
	ID           int      `json:"id"`
	Query        string   `json:"query"`
	GT           string   `json:"GT,omitempty"`
	Image        string   `json:"query_img_path,omitempty"`
	Video        string   `json:"query_video_path,omitempty"`
	OptionImages []string `json:"option_imgs_path,omitempty"`
	OptionVideos []string `json:"option_videos_path,omitempty"`
	Split        string   `json:"split"`
	Truth        string   `json:"truth"`
	// A held row has no origin, since one row's words can answer another row's question about the same episode.
	origin
}

type origin struct {
	Episode string `json:"episode,omitempty"`
	Device  string `json:"device,omitempty"`
	// OptionEpisodes has the episode of each picture or clip.
	OptionEpisodes []string `json:"option_episodes,omitempty"`
}

type heldAnswer struct {
	ID int    `json:"id"`
	GT string `json:"GT"`
	origin
}

func (e *episode) split() string {
	if e.held {
		return "held"
	}
	return "open"
}

func letter(i int) string { return string(rune('A' + i)) }

func (x Export) write(ctx context.Context, dir string, episodes []*episode, folders []*folder, summary *Summary) (err error) {
	files, answers := &media{dir: dir, seed: x.Seed, byName: map[string]*medium{}}, map[string][]heldAnswer{}
	for _, f := range folders {
		rows := []row{}
		for i, q := range f.questions {
			r := f.rowOf(q, files)
			r.ID = i + 1
			if q.episode.held {
				answers[f.name] = append(answers[f.name], heldAnswer{r.ID, r.GT, r.origin})
				r.GT, r.origin = "", origin{}
			}
			rows = append(rows, r)
		}
		err = errors.Join(err, writeJSON(dir, f.name+"/vqa.json", map[string]any{"version": version, "data": rows}))
	}
	for _, e := range episodes {
		home := "annotations"
		if e.held {
			home = path.Join(heldFolder, home)
		}
		keep := func(s *shot) string { return files.add(home, []frame{{shot: s}}, nil) }
		err = errors.Join(err, writeJSON(dir, path.Join(home, e.id+".json"), e.annotation(keep)))
	}
	held := map[string]any{"version": version, "answers": answers}
	err = errors.Join(err, writeJSON(dir, heldFolder+"/answers.json", held), writeJSON(dir, "summary.json", summary))
	if err != nil {
		return err
	}
	return files.write(ctx, x.Progress)
}

func (f *folder) rowOf(q *question, files *media) row {
	r := row{Query: q.query, GT: letter(q.answer), Split: q.episode.split(), Truth: q.truth}
	r.Episode, r.Device = q.episode.id, q.episode.deviceType
	var markers []marker
	var paths []string
	for i, o := range q.chosen {
		switch {
		case o.frames != nil:
			paths, r.OptionEpisodes = append(paths, files.add(f.name, o.frames, nil)), append(r.OptionEpisodes, o.frames[0].episode.id)
		case o.marker != nil:
			markers, r.Query = append(markers, *o.marker), r.Query+fmt.Sprintf("\n%s. Point %[1]s", letter(i))
		default:
			r.Query += fmt.Sprintf("\n%s. %s", letter(i), o.words)
		}
	}
	switch f.offered {
	case still:
		r.OptionImages, r.Query = paths, r.Query+"\nThe options are the images A, B, C and D. They may be from other scenes."
	case video:
		r.OptionVideos, r.Query = paths, r.Query+"\nThe options are the videos A, B, C and D. They may be from other scenes. "+
			"Go by what each one operates, or ends up showing."
	}
	if shown := files.add(f.name, q.shown, markers); f.asked == video {
		r.Video = shown
	} else {
		r.Image = shown
	}
	return r
}

func writeJSON(dir, name string, value any) error {
	return ledger.WriteFile(filepath.Join(dir, name), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	})
}
