package trials

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"tci/core"
	"tci/internal/record"
)

// Field judges run records by a person's labels, in a CSV file or, if none is
// named, in the runs' own folders. Each folder is a run, or holds runs.
func Field(folders []string, labelFile string) (*Summary, error) {
	if labelFile == "" {
		return field(folders, "", nil)
	}
	labels, err := readLabels(labelFile)
	if err != nil {
		return nil, err
	}
	return field(folders, labelFile, labels)
}

func field(folders []string, labelFile string, labels map[string]label) (*Summary, error) {
	runs, err := findRuns(folders)
	if err != nil {
		return nil, err
	}
	var outcomes []Outcome
	var bare, unknown, uncounted []string
	for _, name := range slices.Sorted(maps.Keys(runs)) {
		if start, _ := record.ReadStart(runs[name]); start != nil && !start.IsTrial() { // A record that cannot be read is named below.
			uncounted = append(uncounted, name)
			continue
		}
		l := labels[name]
		if labelFile == "" {
			own, err := record.ReadLabel(runs[name])
			if err != nil {
				unknown = append(unknown, err.Error())
			} else if own != nil {
				l.cells = map[string]string{"outcome": own.Outcome}
			}
		}
		if l.cells["outcome"] == "" {
			bare = append(bare, name)
			continue
		}
		o, err := outcomeOfRun(runs[name])
		if err != nil {
			return nil, err
		}
		if err := l.apply(&o); err != nil {
			unknown = append(unknown, err.Error())
		} else {
			outcomes = append(outcomes, o)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(labels)) {
		if runs[name] == "" {
			unknown = append(unknown, fmt.Sprintf("line %d: there is no run %q", labels[name].line, name))
		}
	}
	if len(uncounted) == len(runs) {
		return nil, fmt.Errorf("all %d runs are dry runs or demonstrations, which are no trials", len(runs))
	}
	if len(outcomes) == 0 && labelFile == "" {
		const advice = "give them theirs in the console of tci serve, or in a file with --outcomes"
		return nil, fmt.Errorf("none of the %d runs has a label; %s", len(runs), advice)
	}
	if len(outcomes) == 0 {
		return nil, fmt.Errorf("%s labels none of the %d runs: %s", labelFile, len(runs),
			append(unknown, "give each a row with its folder's name, such as "+slices.Min(slices.Collect(maps.Keys(runs))))[0])
	}
	s := summarise(outcomes, nil)
	s.Unlabelled, s.UnknownLabels, s.Uncounted = bare, unknown, uncounted
	return s, nil
}

// RunsIn returns the folders of the runs under one, at any depth, in order.
func RunsIn(folder string) (runs []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "events.jsonl" {
			return err
		}
		runs = append(runs, filepath.Join(folder, filepath.Dir(name)))
		return fs.SkipDir
	})
	if err != nil {
		return nil, fmt.Errorf("cannot read the runs in %s: %w", folder, err)
	}
	if len(runs) == 0 {
		return nil, fmt.Errorf("%s holds no run record; name a folder that tci run wrote, or its parent", folder)
	}
	return runs, nil
}

// findRuns returns the runs' folders under their names.
func findRuns(folders []string) (map[string]string, error) {
	runs := map[string]string{}
	for _, folder := range folders {
		dirs, err := RunsIn(folder)
		if err != nil {
			return nil, err
		}
		for _, dir := range dirs {
			if dir, err = filepath.Abs(dir); err != nil {
				return nil, err
			}
			if other := runs[filepath.Base(dir)]; other != "" && other != dir {
				return nil, fmt.Errorf("%s and %s have one name, so a label could mean either; rename one", other, dir)
			}
			runs[filepath.Base(dir)] = dir
		}
	}
	return runs, nil
}

// outcomeOfRun reads a run's record. If that was cut short, the verdict is unknown.
func outcomeOfRun(dir string) (Outcome, error) {
	events, err := record.Read(dir)
	if err != nil {
		return Outcome{}, err
	}
	o := Outcome{Version: version, ID: filepath.Base(dir), Record: dir}
	var run record.Summary
	for _, event := range events {
		o.Seconds, o.LoopSeconds = event.T, event.T
		data, err := event.Decode()
		if err != nil {
			return o, fmt.Errorf("%s: %w", dir, err)
		}
		switch data := data.(type) {
		case *record.Goal:
			run.Goal = data.Goal
		case *record.Summary:
			data.Goal, data.Steps = cmp.Or(data.Goal, run.Goal), cmp.Or(data.Steps, run.Steps)
			data.ModelCalls = cmp.Or(data.ModelCalls, run.ModelCalls)
			run = *data
		case *record.Step:
			run.Steps++
		case *record.Call:
			run.ModelCalls++
		case *record.Acted:
			o.Presses++
		}
	}
	if run.Verdict == "" {
		run.Verdict, run.Reason, run.Error = core.Unknown, "the record ends before its verdict", "the record was cut short"
	}
	o.Scenario, o.Verdict, o.Reason, o.Error = cmp.Or(run.Goal, "no goal"), run.Verdict, run.Reason, run.Error
	o.findings = run.Checks
	o.Steps, o.ModelCalls, o.Answers, o.BaseMoves, o.Metres = run.Steps, run.ModelCalls, run.Answers, run.BaseMoves, run.Metres
	return o, nil
}
