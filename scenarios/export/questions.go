package export

import (
	"context"
	"fmt"
	"math/rand/v2"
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
	marker *marker
}

// options is a set of four. The right one is first, until the letters are assigned.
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
	// offer returns sets of options of a kind, or none if too few distractors are known to be wrong.
	offer func(kind string, rng *rand.Rand) []options
}

type task struct {
	name   string
	forms  []string
	topics func(c *corpus, e *episode, rng *rand.Rand) []topic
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
	noDistractors = "no honest distractors"
	repeated      = "a repeat"
	clipless      = "no frames for its clip"
)

const (
	// Topics with one key are asked at most this often in a folder, in about the proportion of the split.
	mostOpen, mostHeld = 2, 5
	// A question's clip has at most this many frames, unless it shows a whole episode.
	historyFrames = 10
)

// question is a row of a folder.
type question struct {
	topic
	episode *episode
	shown   []frame
	sets    []options
	// chosen is one of the sets, in the order of the letters. answer is the right option's index in it.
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
			topics[i] = t.topics(c, e, newRand(c.seed, t.name, e.id))
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
		}
		for _, form := range t.forms {
			f := &folder{name: t.name + "/" + form, skipped: map[string]int{}}
			f.asked, f.offered, _ = strings.Cut(form, "2")
			c.fill(f, topics)
			if err := f.balance(ctx, newRand(c.seed, f.name)); err != nil {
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
			most := mostOpen
			if e.held {
				most = mostHeld
			}
			if f.asked == video && len(q.shown) < 2 {
				f.skipped[clipless]++
			} else if asked[same] == most {
				f.skipped[repeated]++
			} else if q.sets = t.offer(f.offered, newRand(c.seed, f.name, e.id, fmt.Sprint(j))); len(q.sets) == 0 {
				f.skipped[noDistractors]++
			} else {
				asked[same]++
				f.questions = append(f.questions, q)
			}
		}
	}
}

func lastFrames(clip []frame) []frame { return clip[max(0, len(clip)-historyFrames):] }
