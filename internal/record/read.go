package record

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// Read returns a run's events. A last line that a crash cut short is left out.
func Read(dir string) ([]Event, error) {
	path := filepath.Join(dir, eventsFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var events []Event
	for line := range bytes.Lines(data) {
		var event Event
		switch err := json.Unmarshal(line, &event); {
		case err != nil && !bytes.HasSuffix(line, []byte("\n")):
			return events, nil
		case err != nil:
			return nil, fmt.Errorf("%s:%d: %w", path, len(events)+1, err)
		case event.Version > Version:
			return nil, fmt.Errorf("%s has version %d, but this tci reads up to %d; update tci", path, event.Version, Version)
		}
		events = append(events, event)
	}
	return events, nil
}
