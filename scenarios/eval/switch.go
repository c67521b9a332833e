package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// switchData is ROOT/TASK/FORM/vqa.json.
type switchData struct {
	root  string
	lists map[string]string
	// others are the further files of questions, such as openqa.json, which have no options to score.
	others []string
}

// otherGroup is the group under which the files that are not scored are reported.
const otherGroup = "(passed over)"

var formName = regexp.MustCompile(`(?i)^(img|video)2(txt|img|video)$`)

func openSwitch(root string) (dataset, error) {
	paths, err := findFiles(root, func(name string) bool { return strings.HasPrefix(strings.ToLower(filepath.Ext(name)), ".json") })
	if err != nil {
		return nil, err
	}
	d := switchData{root: root, lists: map[string]string{}}
	for _, path := range paths {
		absolute, _ := filepath.Abs(path)
		form := filepath.Dir(absolute)
		if !strings.EqualFold(filepath.Base(path), "vqa.json") {
			if formName.MatchString(filepath.Base(form)) && strings.Contains(strings.ToLower(filepath.Base(path)), "qa") {
				d.others = append(d.others, path)
			}
			continue
		}
		group := strings.ToLower(filepath.Base(filepath.Dir(form)) + "/" + filepath.Base(form))
		if other, twice := d.lists[group]; twice {
			return nil, fmt.Errorf("%s and %s are both %s; name the folder of one copy of the data", other, path, group)
		}
		d.lists[group] = path
	}
	if len(d.lists) == 0 {
		return nil, fmt.Errorf("%s has no TASK/FORM/vqa.json in it; name the folder that SWITCH was downloaded to", root)
	}
	return d, nil
}

func (d switchData) groups() []string {
	groups := slices.Sorted(maps.Keys(d.lists))
	if d.others == nil {
		return groups
	}
	return append(groups, otherGroup)
}

// switchRow has the keys of both public loaders. It leaves out every key that gives the answer away, but for GT.
type switchRow struct {
	ID       scalar `json:"id"`
	GT       scalar `json:"GT"`
	Query    string `json:"query"`
	Question string `json:"question"`

	Image1  string   `json:"query_img_path"`
	Image2  string   `json:"img_path"`
	Image3  string   `json:"image_path"`
	Video1  string   `json:"query_video_path"`
	Video2  string   `json:"query_video"`
	Video3  string   `json:"video_path"`
	Images1 []string `json:"option_imgs_path"`
	Images2 []string `json:"option_img_paths"`
	Videos1 []string `json:"option_videos_path"`
	Videos2 []string `json:"option_video_paths"`
}

// switchRows reads {"data": [...]}, {"data": {ID: ...}} or a bare list. For a list, the ids are "", and each row must have its own.
func switchRows(path string) (ids []string, rows []json.RawMessage, err error) {
	var list json.RawMessage
	if err := readJSON(path, &list); err != nil {
		return nil, nil, err
	}
	var wrapped struct{ Data json.RawMessage }
	if json.Unmarshal(list, &wrapped) == nil {
		list = wrapped.Data
	}
	if json.Unmarshal(list, &rows) == nil {
		return make([]string, len(rows)), rows, nil
	}
	var byID map[string]json.RawMessage
	if json.Unmarshal(list, &byID) != nil {
		return nil, nil, fmt.Errorf(`%s has no "data" with a list of questions`, path)
	}
	ids = slices.SortedFunc(maps.Keys(byID), naturally)
	for _, id := range ids {
		rows = append(rows, byID[id])
	}
	return ids, rows, nil
}

// An id becomes a file's name.
var safeID = regexp.MustCompile(`^[\pL\pN_][\pL\pN_. -]{0,63}$`)

func (d switchData) questions(group string) (questions []question) {
	if group == otherGroup {
		return unreadableGroup(group, "only vqa.json is scored, and not "+strings.Join(d.others, ", "))
	}
	path := d.lists[group]
	ids, rows, err := switchRows(path)
	if err == nil && len(rows) == 0 {
		err = fmt.Errorf("%s has no multiple-choice rows", path)
	}
	if err != nil {
		return unreadableGroup(group, err.Error())
	}
	seen := map[string]bool{}
	for i, raw := range rows {
		var row switchRow
		err := rowError(json.Unmarshal(raw, &row))
		q := question{heading: heading{Group: group, ID: cmp.Or(string(row.ID), ids[i])}}
		if !safeID.MatchString(q.ID) || seen[q.ID] {
			err, q.ID = cmp.Or(err, fmt.Errorf("its id %q is missing, used twice or unfit for a file's name", q.ID)), fmt.Sprint("#", i+1)
		}
		seen[q.ID] = true
		if err == nil {
			err = row.fill(&q, folder{d.root, filepath.Dir(path)})
		}
		if err != nil {
			q.Problem = fmt.Sprintf("%s, row %d: %v", path, i+1, err)
		}
		questions = append(questions, q)
	}
	return questions
}

// attachment is a picture or video of a question. The model sees its label, and never its file's name.
type attachment struct {
	label, name string
	kind        medium
}

func (row switchRow) fill(q *question, from folder) error {
	if q.Query = strings.TrimSpace(strings.ReplaceAll(cmp.Or(row.Query, row.Question), "\r\n", "\n")); q.Query == "" {
		return errors.New("it has no query")
	}
	if row.GT != "" {
		letter, err := parseLetter(string(row.GT))
		if err != nil {
			return fmt.Errorf("its GT is %q, and not one of A to D", row.GT)
		}
		q.Truth = json.RawMessage(`"` + letter + `"`)
	}
	attachments, err := row.attachments(q.Group)
	for _, e := range attachments {
		q.Files = append(q.Files, forwardSlashes(e.name))
	}
	query := q.Query
	q.ask = func(ctx context.Context, w *worker, r *answer) error {
		return askSwitch(ctx, w, r, query, from, attachments)
	}
	return err
}

// attachments returns the media that the folder's form (such as img2video) calls for, so that a row with
// spare keys shows no more than the paper did. In a folder of another name, it returns what the row has.
func (row switchRow) attachments(group string) ([]attachment, error) {
	asked, offered, _ := strings.Cut(filepath.Base(group), "2")
	first := attachment{"Question image", cmp.Or(row.Image1, row.Image2, row.Image3), photo}
	if clip := cmp.Or(row.Video1, row.Video2, row.Video3); asked == "video" || (asked != "img" && clip != "") {
		first = attachment{"Question video", clip, video}
	}
	if first.name == "" {
		return nil, errors.New("it lacks its query_img_path or query_video_path")
	}
	options, kind := slices.Concat(row.Images1, row.Images2), photo
	clips, known := slices.Concat(row.Videos1, row.Videos2), formName.MatchString(filepath.Base(group))
	if offered == "video" || !known && len(clips) > 0 {
		options, kind = clips, video
	} else if offered == "txt" || !known && len(options) == 0 {
		return []attachment{first}, nil
	}
	if len(options) != 4 {
		return nil, fmt.Errorf("it has %d option files, and not 4", len(options))
	}
	attachments := []attachment{first}
	for i, name := range options {
		attachments = append(attachments, attachment{fmt.Sprintf("Option %c", 'A'+i), name, kind})
	}
	return attachments, nil
}

// askSwitch puts one question. The videos share equally the room in the request that the photos leave.
func askSwitch(ctx context.Context, w *worker, r *answer, query string, from folder, attachments []attachment) error {
	videos := 0
	for _, e := range attachments {
		videos += count(e.kind == video)
	}
	var latest shown
	clips := w.wholeClips(from, attachments)
	for i, e := range attachments {
		p, err := w.cache.get(ctx, from, e.name, e.kind)
		if err != nil {
			return err
		}
		if clip, whole := clips[i]; whole {
			r.Shown = append(r.Shown, placeholderFor(clip, p, e.label, w.Settings))
		} else if e.kind == video {
			r.Shown = append(r.Shown, w.cache.frames(p, e.label, (w.Settings.Pictures-len(attachments)+videos)/videos)...)
		} else {
			r.Shown = append(r.Shown, shown{e.label, p.Pictures[0].File})
		}
		if i == 0 {
			latest = r.Shown[len(r.Shown)-1]
		}
	}
	p, err := w.newPrompt(ctx, r, len(r.Shown), latest)
	if err == nil {
		r.Reply, err = p.askMultipleChoice(ctx, withClips(w.model, clips), query)
	}
	return err
}
