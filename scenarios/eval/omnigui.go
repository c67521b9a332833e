package eval

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tci/core"
)

var dimensions = []string{"localization", "semantic_understanding", "cross_modal_discrimination", "temporal_reasoning", "instant_response"}

// omniData is a list of steps for each app, or one merged list.
type omniData struct {
	root  string
	lists map[string]string // By app.
	// merged has the steps of the one list, by app.
	merged map[string][]omniRow
	// episodes has what the dimensions' files say of each episode, under {app, id} and under {"", id}.
	episodes map[[2]string]episodeFacts
	problems []string
}

type episodeFacts struct {
	app        string
	dimensions []string
}

type omniRow struct {
	Episode     scalar          `json:"episode_id"`
	Length      scalar          `json:"episode_length"`
	Step        scalar          `json:"step_id"`
	App         string          `json:"app"`
	Instruction string          `json:"instruction_en"`
	Chinese     string          `json:"instruction_zh"`
	Native      string          `json:"instruction"`
	Image       string          `json:"image_path"`
	Video       string          `json:"video_path"`
	Audio       string          `json:"audio_path"`
	Width       scalar          `json:"image_width"`
	Height      scalar          `json:"image_height"`
	Type        scalar          `json:"result_action_type"`
	Text        scalar          `json:"result_action_text"`
	Touch       json.RawMessage `json:"result_touch_xy"`
	Lift        json.RawMessage `json:"result_lift_xy"`

	number int // In its list, from 1.
	fault  error
}

// The paper asks these apps in English, and the other 15 in Chinese.
var englishApps = strings.Fields(`amazon instagram snapchat spotify x youtube tiktok duolingo googletranslate imdb ted vimeo
	redbulltv tasty unknown`)

func (row omniRow) goal(app string) string {
	if slices.Contains(englishApps, strings.Join(core.Words(app), "")) {
		return strings.TrimSpace(cmp.Or(row.Instruction, row.Native, row.Chinese))
	}
	return strings.TrimSpace(cmp.Or(row.Native, row.Chinese, row.Instruction))
}

const mergedList = "merged_sorted.json"

func openOmniGUI(root string) (dataset, error) {
	paths, err := findFiles(root, func(name string) bool {
		isAppList := strings.HasPrefix(name, "dataset_") && strings.HasSuffix(name, ".json")
		dimension, isLines := strings.CutSuffix(name, ".jsonl")
		return name == mergedList || isAppList || (isLines && slices.Contains(dimensions, dimension))
	})
	if err != nil {
		return nil, err
	}
	d := &omniData{root: root, lists: map[string]string{}, episodes: map[[2]string]episodeFacts{}}
	merged := ""
	for _, path := range paths {
		switch name := filepath.Base(path); {
		case name == mergedList:
			merged = path
		case filepath.Ext(name) == ".jsonl":
			d.readDimension(path)
		default:
			app := strings.TrimSuffix(strings.TrimPrefix(name, "dataset_"), ".json")
			if other, twice := d.lists[app]; twice {
				return nil, fmt.Errorf("%s and %s are both of %s; name the folder of one copy of the data", other, path, app)
			}
			d.lists[app] = path
		}
	}
	if len(d.lists) == 0 && merged == "" {
		return nil, fmt.Errorf("%s has no APP/dataset_APP.json and no %s in it; name the folder that OmniGUI was downloaded to", root, mergedList)
	}
	if len(d.lists) == 0 {
		err = d.readMerged(merged)
	}
	return d, err
}

func (d *omniData) readDimension(path string) {
	if info, err := os.Stat(path); err == nil && info.Size() == 0 {
		return // The app has no episode of this dimension.
	}
	text, err := readText(path)
	for line := range bytes.Lines(text) {
		var row struct {
			ID  scalar
			App string
		}
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if fault := json.Unmarshal(line, &row); fault != nil {
			err = fmt.Errorf("%s has a line that cannot be read: %w", path, rowError(fault))
			continue
		}
		absolute, _ := filepath.Abs(path)
		for _, app := range slices.Compact([]string{"", row.App, filepath.Base(filepath.Dir(absolute))}) {
			key := [2]string{app, string(row.ID)}
			named := append(d.episodes[key].dimensions, strings.TrimSuffix(filepath.Base(path), ".jsonl"))
			d.episodes[key] = episodeFacts{row.App, slices.Compact(named)}
		}
	}
	if err != nil {
		d.problems = append(d.problems, err.Error())
	}
}

func readSteps(path string) (rows []omniRow, err error) {
	var list []json.RawMessage
	err = readJSON(path, &list)
	for i, raw := range list {
		row := omniRow{number: i + 1}
		row.fault = rowError(json.Unmarshal(raw, &row))
		rows = append(rows, row)
	}
	return rows, err
}

// readMerged takes a step's app from its row, else from its picture's path, else from the dimensions' files.
func (d *omniData) readMerged(path string) error {
	rows, err := readSteps(path)
	d.merged = map[string][]omniRow{}
	for _, row := range rows {
		parts := strings.Split(strings.TrimPrefix(forwardSlashes(row.Image), "benchmark/"), "/")
		if len(parts) < 3 {
			parts = []string{""}
		}
		app := cmp.Or(row.App, parts[0], d.episodes[[2]string{"", string(row.Episode)}].app, "unknown")
		d.lists[app], d.merged[app] = path, append(d.merged[app], row)
	}
	if err == nil && len(rows) == 0 {
		err = fmt.Errorf("%s has no steps", path)
	}
	return err
}

// dimensionGroup is the group under which faults in the dimensions' files are reported.
const dimensionGroup = "(dimensions)"

func (d *omniData) groups() []string {
	apps := slices.Sorted(maps.Keys(d.lists))
	if d.problems == nil {
		return apps
	}
	return append(apps, dimensionGroup)
}

func (d *omniData) questions(app string) (questions []question) {
	if app == dimensionGroup {
		return unreadableGroup(app, strings.Join(d.problems, "; "))
	}
	path, rows := d.lists[app], d.merged[app]
	if d.merged == nil {
		var err error
		if rows, err = readSteps(path); err != nil {
			return unreadableGroup(app, err.Error())
		}
	}
	var order []scalar
	episodes := map[scalar][]omniRow{}
	for _, row := range rows {
		if episodes[row.Episode] == nil {
			order = append(order, row.Episode)
		}
		episodes[row.Episode] = append(episodes[row.Episode], row)
	}
	for _, id := range order {
		facts, known := d.episodes[[2]string{app, string(id)}]
		if !known && d.merged != nil {
			facts = d.episodes[[2]string{"", string(id)}]
		}
		e := episode{heading{Group: app, Episode: string(id), Dimensions: facts.dimensions}, path, d.mediaFolders(path, app)}
		questions = append(questions, e.questions(episodes[id])...)
	}
	return questions
}

// mediaFolders are where a list's paths may start from, the likeliest first.
func (d *omniData) mediaFolders(list, app string) (folders []folder) {
	below := []string{"media", "."}
	if d.merged != nil {
		below = []string{"benchmark", filepath.Join("benchmark", app, "media"), filepath.Join("benchmark", app), "."}
	}
	for _, name := range below {
		folders = append(folders, folder{d.root, filepath.Join(filepath.Dir(list), name)})
	}
	return folders
}
