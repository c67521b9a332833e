package eval

import (
	"encoding/json"
	"fmt"
	"strings"
)

// answered is a data set with the answers that its own files withhold.
type answered struct {
	dataset
	truths map[string]json.RawMessage
}

// withAnswers adds the held answers of an exported set. An answer to a question that is not withheld shows that the file is another set's.
func withAnswers(data dataset, path string) (dataset, error) {
	var file struct {
		Version int
		Answers map[string][]struct{ ID, GT scalar }
	}
	if err := readJSON(path, &file); err != nil {
		return nil, err
	}
	if file.Version > 1 {
		return nil, fmt.Errorf("%s has version %d, but this tci reads up to 1; update tci", path, file.Version)
	} else if file.Answers == nil {
		return nil, fmt.Errorf(`%s has no "answers"; name the held/answers.json that tci export wrote`, path)
	}
	a := answered{data, map[string]json.RawMessage{}}
	for group, rows := range file.Answers {
		for _, row := range rows {
			letter, err := parseLetter(string(row.GT))
			if err != nil {
				return nil, fmt.Errorf("%s: the GT of %s/%s is %q, and not one of A to D", path, group, row.ID, row.GT)
			}
			a.truths[strings.ToLower(group)+"/"+string(row.ID)] = json.RawMessage(`"` + letter + `"`)
		}
	}
	for _, group := range data.groups() {
		for _, q := range data.questions(group) {
			if q.Truth != nil && a.truths[q.key()] != nil {
				return nil, fmt.Errorf("%s answers %s, which is not withheld; it must be another set's", path, q.key())
			}
		}
	}
	return a, nil
}

func (a answered) questions(group string) []question {
	questions := a.dataset.questions(group)
	for i, q := range questions {
		if q.Truth == nil {
			questions[i].Truth = a.truths[q.key()]
		}
	}
	return questions
}
