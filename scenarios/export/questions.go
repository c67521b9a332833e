package export

import (
	"context"
	"fmt"
	"strings"
)

// The kinds of medium, as a folder's name has them.
const (
	text  = "txt"
	still = "img"
	video = "video"
)

// option is words, a picture, a clip, or a marked place in the question's picture.
type option struct {
	words  string
	frames []frame
	mark   *mark
}

// options has the right one first.
type options [4]option

// topic is something to ask about one moment, in any of a task's forms.
type topic struct {
	// key is the same for topics of one device that differ only in their scene.
	key   string
	query string
	truth string
	// The question shows still, or a clip that ends with it.
	still *shot
	clip  []frame
	// offer returns some sets of options of a kind, or none if there are no honest distractors.
	offer func(kind string, d dice) []options
}

type task struct {
	name   string
	forms  []string
	topics func(c *corpus, e *episode, d dice) []topic
}

var (
	actionForms = []string{"img2txt", "img2video", "video2txt", "video2video"}
	stateForms  = []string{"img2txt", "img2img", "video2txt", "video2img"}
	tasks       = []task{
		{"vqa_state", []string{"img2txt"}, stateTopics},
		{"vqa_task", []string{"video2txt"}, goalTopics},
		{"ui_grounding", []string{"img2txt"}, groundingTopics},
		{"action", actionForms, actionTopics},
		{"final_state", stateForms, transitionTopics},
		{"verification_action", actionForms, planTopics},
		{"verification_state", stateForms, expectationTopics},
	}
)

// Why a question is not asked.
const (
	dishonest = "no honest distractors"
	repeated  = "a repeat"
	clipless  = "no frames for its clip"
)

const (
	// A case is asked at most so often in a folder, in about the split's own proportion.
	mostOpen, mostHeld = 2, 5
	// A question's clip has at most so many frames, unless it is of a whole episode.
	historyFrames = 10
)

// question is a row of a folder.
type question struct {
	topic
	episode *episode
	shown   []frame
	sets    []options
	// chosen is one of the sets, in the order of the letters, and answer the right one's place in it.
	chosen options
	answer int
}

type folder struct {
	// name is TASK/FORM, and asked and offered are the form's two kinds.
	name, asked, offered string
	questions            []*question
	skipped              map[string]int
}

func (c *corpus) questions(ctx context.Context) (folders []*folder, err error) {
	for _, t := range tasks {
		topics := make([][]topic, len(c.episodes))
		for i, e := range c.episodes {
			if topics[i] = t.topics(c, e, diceFor(c.seed, t.name, e.id)); ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
		}
		for _, form := range t.forms {
			f := &folder{name: t.name + "/" + form, skipped: map[string]int{}}
			f.asked, f.offered, _ = strings.Cut(form, "2")
			c.fill(f, topics)
			if err := f.balance(ctx, diceFor(c.seed, f.name)); err != nil {
				return nil, err
			}
			folders = append(folders, f)
		}
	}
	return folders, nil
}

func (c *corpus) fill(f *folder, topics [][]topic) {
	type kind struct {
		*device
		held bool
		key  string
	}
	asked := map[kind]int{}
	for i, e := range c.episodes {
		for j, t := range topics[i] {
			q, same := &question{topic: t, episode: e, shown: []frame{{shot: t.still}}}, kind{e.device, e.held, t.key}
			if f.asked == video {
				q.shown = t.clip
			}
			if f.asked == video && len(q.shown) < 2 {
				f.skipped[clipless]++
			} else if asked[same] == map[bool]int{false: mostOpen, true: mostHeld}[e.held] {
				f.skipped[repeated]++
			} else if q.sets = t.offer(f.offered, diceFor(c.seed, f.name, e.id, fmt.Sprint(j))); len(q.sets) == 0 {
				f.skipped[dishonest]++
			} else {
				asked[same]++
				f.questions = append(f.questions, q)
			}
		}
	}
}

func latest(clip []frame) []frame { return clip[max(0, len(clip)-historyFrames):] }
