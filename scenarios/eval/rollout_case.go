package eval

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tci/core"
	"tci/core/yamlfile"
	"tci/planner"
	"tci/scenarios/rollout"
)

const caseVersion = 1

// caseFile is a case as it is written.
type caseFile struct {
	Version int                    `yaml:"version"`
	Action  []string               `yaml:"action"`
	Goal    string                 `yaml:"goal"`
	First   string                 `yaml:"first_frame"`
	Video   string                 `yaml:"video"`
	Last    string                 `yaml:"last_frame"`
	Checks  []planner.WrittenCheck `yaml:"checks"`
	Truth   *rolloutTruth          `yaml:"truth"`
}

// rolloutTruth is what the case's author knows of a video. The judge is scored against it, and never sees it.
type rolloutTruth struct {
	Reached *bool    `yaml:"reached" json:"reached,omitempty"`
	Errors  []string `yaml:"errors" json:"errors"`
	Label   string   `yaml:"label" json:"label,omitempty"`
}

func readCase(path string) (written caseFile, c rollout.Case, err error) {
	data, err := yamlfile.Read(path)
	if err != nil {
		return written, c, err
	}
	file, err := yamlfile.Decode(path, data, &written)
	if err != nil {
		return written, c, err
	}
	const mostActions = 20
	check := yamlfile.Checker{File: file, Err: file.CheckVersion(written.Version, caseVersion)}
	check.Need(len(written.Action) > 0 || written.Goal != "", "action",
		"is missing; say what the generator was told, such as `action: press Start`, or give a `goal`")
	check.Need(len(written.Action) <= mostActions, "action", "has over %d steps", mostActions)
	words := func(key, text string) string {
		text, err := planner.CheckGoal(text)
		check.Need(err == nil, key, "cannot be used: %v", err)
		return text
	}
	for _, action := range written.Action {
		c.Actions = append(c.Actions, words("action", action))
	}
	if written.Goal != "" {
		c.Goal = words("goal", written.Goal)
	}
	if t := written.Truth; t != nil {
		kinds := core.Map(rollout.Kinds(), func(kind rollout.Kind) string { return string(kind) })
		for i, kind := range t.Errors {
			t.Errors[i] = strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(kind))
			check.OneOf(t.Errors[i], "truth.errors", kinds)
		}
	}
	c.Checks, err = planner.ReadChecks(file, "checks", written.Checks)
	return written, c, cmp.Or(check.Err, err)
}

// findCaseFile returns the name that the case gives, or else finds a file with the stem. Only the last frame may be missing.
func findCaseFile(dir, written, stem string) (string, error) {
	if written != "" {
		return written, nil
	}
	key, endings := stem+"_frame", []string{".png", ".jpg", ".jpeg", ".webp"}
	if stem == "video" {
		key, endings = stem, []string{".mp4", ".mov", ".webm", ".mkv", ".avi", ".gif"}
	}
	entries, err := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		if own := strings.TrimSuffix(name, filepath.Ext(name)); (own == stem || own == key) && slices.Contains(endings, filepath.Ext(name)) {
			names = append(names, entry.Name())
		}
	}
	switch {
	case len(names) == 1:
		return names[0], nil
	case len(names) > 1:
		return "", fmt.Errorf("%s has both %s and %s; name one as `%s` in the case file", dir, names[0], names[1], key)
	case stem != "last":
		return "", cmp.Or(err, fmt.Errorf("%s has no %s%s; add it, or name the file as `%s` in the case file", dir, stem, endings[0], key))
	}
	return "", err
}
