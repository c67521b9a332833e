package trials

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"tci/core"
	"tci/core/textfile"
)

// maxLabelBytes is ample for a hundred thousand runs.
const maxLabelBytes = 16 << 20

// label is a person's row about one run: its cells, under their columns' standard names.
type label struct {
	line  int
	cells map[string]string
}

// columns maps each accepted heading, with its words joined, to its column's standard name.
var columns = map[string]string{
	"run": "run", "runs": "run", "record": "run", "folder": "run", "runid": "run", "id": "run", "dir": "run",
	"outcome": "outcome", "success": "outcome", "achieved": "outcome", "result": "outcome", "label": "outcome",
	"scenario": "scenario", "possible": "possible", "stage": "stage",
	"wrongpresses": "wrong presses", "needlesspresses": "needless presses",
}

func squeezed(cell string) string { return strings.Join(core.Words(cell), "") }

// readLabels returns the rows under their runs' names.
func readLabels(path string) (map[string]label, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the outcomes: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxLabelBytes+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read the outcomes: %w", err)
	}
	if len(data) > maxLabelBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MB", path, maxLabelBytes>>20)
	}
	labels, err := parseLabels(textfile.Decode(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return labels, nil
}

// parseLabels tries each separator until some row has the needed headings. Title rows may stand above that row.
func parseLabels(text []byte) (map[string]label, error) {
	for _, separator := range ",;\t|" {
		reader := csv.NewReader(bytes.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
		for {
			row, err := reader.Read()
			if errors.Is(err, io.EOF) {
				break
			}
			if heading := headingOf(row); err == nil && slices.Contains(heading, "run") && slices.Contains(heading, "outcome") {
				return readRows(reader, heading)
			}
		}
	}
	return nil, errors.New("no row has the headings run and outcome; save it as CSV that starts with `run,outcome`")
}

// headingOf names a row's columns. If several cells could name one column, its standard name wins, and then the first cell.
func headingOf(row []string) []string {
	heading := make([]string, len(row))
	for _, exact := range []bool{true, false} {
		for i, cell := range row {
			if name := columns[squeezed(cell)]; !slices.Contains(heading, name) && (!exact || squeezed(name) == squeezed(cell)) {
				heading[i] = name
			}
		}
	}
	return heading
}

// placeholders are what people and spreadsheets write in a cell that has no value.
var placeholders = []string{"n/a", "n.a.", "na", "#n/a", "nan", "null", "unknown", "not applicable", "-", "--", "–", "—", "?"}

// tidy removes the differences that cannot be seen: kinds of space, and ways to compose an accent.
func tidy(cell string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, norm.NFC.String(cell))
	return strings.Join(strings.Fields(visible), " ")
}

func readRows(reader *csv.Reader, heading []string) (map[string]label, error) {
	// A scenario keeps the case in which it was first written.
	labels, spellings := map[string]label{}, map[string]string{}
	for {
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return labels, nil
		} else if err != nil {
			return nil, err
		}
		l := label{cells: map[string]string{}}
		l.line, _ = reader.FieldPos(0)
		for i, cell := range row[:min(len(row), len(heading))] {
			cell = tidy(cell)
			optional := heading[i] != "run" && heading[i] != "outcome"
			if heading[i] != "" && cell != "" && (!optional || !slices.Contains(placeholders, strings.ToLower(cell))) {
				l.cells[heading[i]] = cell
			}
		}
		if scenario := l.cells["scenario"]; scenario != "" {
			key := strings.ToLower(scenario)
			spellings[key] = cmp.Or(spellings[key], scenario)
			l.cells["scenario"] = spellings[key]
		}
		if len(l.cells) == 0 || slices.Equal(headingOf(row), heading) {
			continue
		}
		if l.cells["run"] == "" {
			return nil, fmt.Errorf("line %d names no run; give its folder's name", l.line)
		}
		name := path.Base(strings.ReplaceAll(l.cells["run"], `\`, "/"))
		if earlier, ok := labels[name]; ok && !maps.Equal(earlier.cells, l.cells) {
			return nil, fmt.Errorf("lines %d and %d both label the run %q; keep one", earlier.line, l.line, name)
		}
		labels[name] = l
	}
}

var yesOrNo = map[string]bool{
	"success": true, "successful": true, "succeeded": true, "achieved": true, "yes": true, "y": true, "true": true, "1": true,
	"ok": true, "pass": true, "passed": true, "possible": true,
	"failure": false, "failed": false, "fail": false, "no": false, "n": false, "false": false, "0": false, "impossible": false,
}

// YesOrNo reads a word for an outcome, in any case.
func YesOrNo(word string) (yes, known bool) {
	yes, known = yesOrNo[strings.ToLower(word)]
	return yes, known
}

// apply gives an outcome the person's truth. Its error names a cell that makes no sense.
func (l label) apply(o *Outcome) (err error) {
	refuse := func(column, use string) {
		err = cmp.Or(err, fmt.Errorf("line %d: %s is %q; use %s", l.line, column, l.cells[column], use))
	}
	answer := func(column, use string) bool {
		is, known := YesOrNo(cmp.Or(l.cells[column], "yes"))
		if !known {
			refuse(column, use)
		}
		return is
	}
	count := func(column string) *int {
		if l.cells[column] == "" {
			return nil
		}
		if strings.EqualFold(l.cells[column], "none") {
			return new(0)
		}
		n, fault := strconv.ParseFloat(strings.Replace(l.cells[column], ",", ".", 1), 64)
		if fault != nil || n < 0 || n > math.MaxInt16 || n != math.Floor(n) {
			refuse(column, "a whole number")
		}
		return new(int(n))
	}
	o.Achieved, o.Possible = answer("outcome", "success or failure, or yes or no"), answer("possible", "yes or no")
	if o.Achieved && !o.Possible {
		refuse("possible", "yes for a success")
	}
	o.Reader.AddRun(o.findings, o.Achieved)
	o.WrongPresses, o.NeedlessPresses = count("wrong presses"), count("needless presses")
	o.Scenario = cmp.Or(l.cells["scenario"], o.Scenario)
	stage := Stage(strings.TrimSuffix(squeezed(l.cells["stage"]), "fault"))
	if stage == "none" {
		stage = ""
	}
	if stage != "" && !slices.Contains(stages, stage) {
		refuse("stage", "plan, point, act, read, verify or device")
	}
	if o.failure() {
		o.Stage = cmp.Or(stage, unlabelled)
	}
	return err
}
