package eval

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tci/core/textfile"
)

// maxListBytes bounds a file of questions. The real ones are under 5 MB.
const maxListBytes = 64 << 20

// checkFile returns an error that says why a data set's file is unusable, if it is.
func checkFile(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s is missing", path)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is no file", path)
	case info.Size() == 0:
		return nil, fmt.Errorf("%s is empty", path)
	case info.Size() < 1024:
		if data, _ := os.ReadFile(path); bytes.HasPrefix(textfile.Decode(data), []byte("version https://git-lfs")) {
			return nil, fmt.Errorf("%s is a Git LFS pointer; run `git lfs pull` in the data folder", path)
		}
	}
	return info, nil
}

func readText(path string) ([]byte, error) {
	info, err := checkFile(path)
	if err != nil {
		return nil, err
	}
	if info.Size() > maxListBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MB", path, maxListBytes>>20)
	}
	data, err := os.ReadFile(path)
	return textfile.Decode(data), err
}

func readJSON(path string, into any) error {
	data, err := readText(path)
	if err != nil {
		return err
	}
	err = json.Unmarshal(data, into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d is not valid JSON: %w", path, 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	} else if err != nil {
		return fmt.Errorf("%s is not in the benchmark's layout: %w", path, rowError(err))
	}
	return nil
}

// rowError rewords the error of a JSON value that has the wrong type.
func rowError(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s must not be a JSON %s", cmp.Or(wrong.Field, "it"), wrong.Value)
	}
	return err
}

// scalar is a string or a number, which people's tools write either way.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if data[0] != '"' && data[0] != '{' && data[0] != '[' && string(data) != "null" {
		// A spreadsheet makes 7 into 7.0.
		*s = scalar(strings.TrimSuffix(string(data), ".0"))
		return nil
	}
	err := json.Unmarshal(data, (*string)(s))
	*s = scalar(strings.TrimSpace(string(*s)))
	return err
}

func (s scalar) whole() (int, error) { return strconv.Atoi(strings.TrimSuffix(string(s), ".0")) }

var coordinate = regexp.MustCompile(`-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?`)

// numbersIn returns the numbers of a point or box, whether it is written as a list, as nested lists or inside a string.
func numbersIn(raw json.RawMessage) (numbers []float64) {
	for _, text := range coordinate.FindAll(raw, 9) {
		number, _ := strconv.ParseFloat(string(text), 64)
		numbers = append(numbers, number)
	}
	return numbers
}

// findFiles returns the files that match, in a folder or a few levels below it.
func findFiles(root string, matches func(name string) bool) (found []string, err error) {
	const depth = 4
	if info, err := os.Stat(root); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; name the folder that the data set was downloaded to", root)
	}
	level := []string{root}
	for range depth + 1 {
		var below []string
		for _, dir := range level {
			entries, _ := os.ReadDir(dir)
			for _, entry := range entries {
				path, name := filepath.Join(dir, entry.Name()), entry.Name()
				switch {
				case strings.HasPrefix(name, ".") || name == "__MACOSX" || name == "media":
				case matches(name):
					found = append(found, path)
				case entry.IsDir() || entry.Type() == fs.ModeSymlink:
					below = append(below, path)
				}
			}
		}
		level = below
	}
	slices.Sort(found)
	return found, nil
}

// folder resolves a list's media paths. They start from base, and must stay within root, the data folder.
type folder struct{ root, base string }

// resolve refuses a path that leaves the data folder, whether by ".." or through a link.
func (f folder) resolve(name string) (string, error) {
	root, err := filepath.Abs(f.root)
	if err != nil {
		return "", err
	}
	path := forwardSlashes(strings.TrimSpace(name))
	if !filepath.IsAbs(path) {
		path = filepath.Join(f.base, path)
	}
	absolute, _ := filepath.Abs(path)
	outside := fmt.Errorf("%q is outside the data folder, and is refused", name)
	if !within(root, absolute) {
		return "", outside
	}
	if _, err := os.Stat(path); err != nil {
		_, err = checkFile(path)
		return "", err
	}
	target, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return "", err
	}
	root, _ = filepath.EvalSymlinks(root)
	// Hugging Face's cache links each file of a snapshot to its blob.
	repository, _, cached := strings.Cut(root, "/snapshots/")
	if !within(root, target) && (!cached || !within(repository+"/blobs", target)) {
		return "", outside
	}
	_, err = checkFile(path)
	return path, err
}

func within(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// forwardSlashes converts a path that was written on Windows.
func forwardSlashes(path string) string { return strings.ReplaceAll(path, `\`, "/") }
