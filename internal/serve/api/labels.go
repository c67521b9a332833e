package api

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"tci/internal/record"
	"tci/internal/serve/daemon"
)

// label changes only the keys that are given, so that no caller erases what another has entered.
func (s *server) label(w http.ResponseWriter, r *http.Request) (any, error) {
	dir, err := s.folder(r)
	if err != nil {
		return nil, err
	}
	var given struct{ Outcome, Note *string }
	if err := decode(w, r, daemon.MaxBytes, &given); err != nil {
		return nil, err
	}
	if given.Outcome == nil && given.Note == nil {
		return nil, daemon.Refuse(daemon.Invalid, "give an outcome of success or failure, a note, or both")
	}
	s.labelling.Lock()
	defer s.labelling.Unlock()
	var label record.Label
	if old, _ := record.ReadLabel(dir); old != nil { // A damaged label is replaced.
		label.Outcome, label.Note = old.Outcome, old.Note
	}
	if given.Outcome != nil {
		label.Outcome = strings.ToLower(strings.TrimSpace(*given.Outcome))
	}
	if given.Note != nil {
		label.Note = strings.TrimSpace(*given.Note)
	}
	if label == (record.Label{}) {
		err = record.RemoveLabel(dir)
	} else if err = label.Check(); err != nil {
		return nil, daemon.Refuse(daemon.Invalid, "%v", err)
	} else {
		err = record.WriteLabel(dir, label)
	}
	if err != nil {
		return nil, err
	}
	s.daemon.Labelled(filepath.Base(dir))
	stored, err := record.ReadLabel(dir)
	if stored == nil {
		stored = &label
	}
	return stored, err
}

// tally counts the labels of every trial in the folder.
type tally struct {
	Success    int `json:"success"`
	Failure    int `json:"failure"`
	Unlabelled int `json:"unlabelled"`
	// Uncounted are the dry runs and the demonstrations.
	Uncounted int `json:"uncounted"`
}

func (s *server) tally(http.ResponseWriter, *http.Request) (any, error) {
	s.reading.Lock()
	defer s.reading.Unlock()
	var t tally
	folders, _ := os.ReadDir(s.daemon.Records()) // With no folder, there are no runs.
	for _, folder := range folders {
		dir := filepath.Join(s.daemon.Records(), folder.Name())
		start, notARun := record.ReadStart(dir)
		switch label, _ := record.ReadLabel(dir); { // A damaged label counts as none. The list of runs shows the damage.
		case notARun != nil:
		case start != nil && !start.IsTrial():
			t.Uncounted++
		case label == nil || label.Outcome == "":
			t.Unlabelled++
		case label.Outcome == record.Success:
			t.Success++
		default:
			t.Failure++
		}
	}
	return t, nil
}
