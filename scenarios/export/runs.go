package export

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"tci/core"
	"tci/internal/record"
	"tci/scenarios/groundtruth"
)

const (
	eventsFile     = "events.jsonl"
	maxEventsBytes = 256 << 20
	// Runs are looked for this many folders below one that is named.
	maxDepth = 6
)

// The outcomes.
const (
	success = record.Success
	failure = record.Failure
	unknown = "unknown"
)

func outcomeOf(achieved bool) string {
	if achieved {
		return success
	}
	return failure
}

// Why a run is left out.
const (
	unreadable = "unreadable"
	frameless  = "no frames"
	duplicate  = "a copy of another"
)

// load returns the episodes in an order that neither their paths nor their names decide.
func load(ctx context.Context, folders []string, summary *Summary) (episodes []*episode, err error) {
	dirs, err := findRuns(folders)
	if err != nil {
		return nil, err
	}
	first := map[string]string{}
	for _, dir := range dirs {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		switch e, err := readRun(dir); {
		case err != nil:
			summary.skip(dir, unreadable, err.Error())
		case len(e.shots) == 0 && e.lost > 0:
			summary.skip(dir, frameless, "its frames are missing or damaged")
		case len(e.shots) == 0:
			summary.skip(dir, frameless, "it names none")
		case first[e.id] != "":
			summary.skip(dir, duplicate, first[e.id])
		default:
			first[e.id], episodes = dir, append(episodes, e)
		}
	}
	summary.Runs = len(dirs)
	slices.SortFunc(episodes, func(a, b *episode) int { return cmp.Compare(a.id, b.id) })
	return episodes, nil
}

func findRuns(folders []string) (dirs []string, err error) {
	seen := map[string]bool{}
	for _, folder := range folders {
		if filepath.Base(folder) == eventsFile {
			folder = filepath.Dir(folder)
		}
		if _, err := os.ReadDir(folder); err != nil {
			return nil, fmt.Errorf("cannot read the runs: %w", err)
		}
		found := runsBelow(folder, maxDepth, map[string]bool{})
		if len(found) == 0 {
			return nil, fmt.Errorf("%s holds no run record; name a folder that `tci run` or `tci trials --records` wrote, or its parent", folder)
		}
		for _, dir := range found {
			if real := realPath(dir); !seen[real] {
				seen[real], dirs = true, append(dirs, dir)
			}
		}
	}
	return dirs, nil
}

// runsBelow follows symbolic links, since people often select runs by making a folder of links.
func runsBelow(dir string, depth int, visited map[string]bool) (runs []string) {
	entries, err := os.ReadDir(dir)
	real := realPath(dir)
	if err != nil || visited[real] {
		return nil
	}
	visited[real] = true
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == eventsFile }) {
		return []string{dir}
	}
	for _, entry := range entries {
		if depth > 0 && (entry.IsDir() || entry.Type() == fs.ModeSymlink) && entry.Name()[0] != '.' && entry.Name() != "__MACOSX" {
			runs = append(runs, runsBelow(filepath.Join(dir, entry.Name()), depth-1, visited)...)
		}
	}
	return runs
}

func realPath(path string) string {
	real, _ := filepath.EvalSymlinks(path)
	real, _ = filepath.Abs(cmp.Or(real, path))
	return real
}

func readRun(dir string) (*episode, error) {
	if info, err := os.Stat(filepath.Join(dir, eventsFile)); err == nil && (!info.Mode().IsRegular() || info.Size() > maxEventsBytes) {
		return nil, fmt.Errorf("%s must be a file of at most %d MB", eventsFile, maxEventsBytes>>20)
	}
	events, err := record.Read(dir)
	if err != nil {
		return nil, err
	}
	label, err := record.ReadLabel(dir)
	if err != nil {
		return nil, err
	}
	e := &episode{dir: dir, byFile: map[string]*shot{}, outcome: unknown, outcomeBy: byModel}
	if e.truth, err = groundtruth.Read(os.DirFS(dir)); err != nil {
		return nil, err
	}
	// The id of a simulated run comes from its truth, since its events hold the time of day and so differ each time.
	var content any = events
	if e.truth != nil {
		content = e.truth
	}
	encoded, err := json.Marshal(content)
	if err != nil {
		return nil, err
	}
	e.id = fmt.Sprintf("%.6x", sha256.Sum256(encoded))
	e.scene = e.id
	if err := e.buildSteps(events); err != nil {
		return nil, err
	}
	if label != nil {
		e.note = label.Note
	}
	if label != nil && label.Outcome != "" && e.outcomeBy == byModel {
		e.outcome, e.outcomeBy = label.Outcome, byPerson
	}
	if e.truth != nil {
		e.takeTruth()
		return e, nil
	}
	denied := e.verdict == core.Failed || e.verdict == core.Impossible
	e.disputed = (e.verdict == core.Verified && e.outcome == failure) || (denied && e.outcome == success)
	e.takeReadings(events)
	return e, nil
}
