package episode

import (
	"fmt"
	"time"

	"tci/configs"
	"tci/core/progress"
	"tci/internal/memory"
	"tci/internal/record"
)

// Prune deletes old records, by the config's caps. A failure is only a warning, since record.min_free still guards the disk.
func Prune(c configs.Record, say func(topic, text string)) {
	deleted, err := record.Prune(c.Dir, c.MaxSize.Bytes(), c.MaxAge, time.Now())
	if deleted > 0 {
		say("note", fmt.Sprintf("old runs deleted, by record.max_age or record.max_size: %d", deleted))
	}
	if err != nil {
		say("WARNING", "an old run could not be deleted: "+err.Error())
	}
}

func (e *Episode) journal() record.Journal {
	return record.Journal{Run: e.Record, MinFree: e.Config.Record.MinFree.Bytes()}
}

// OpenMemory returns nil where no panels are kept. It names the damaged panels.
func OpenMemory(c configs.Config, printer *progress.Printer) (*memory.Memory, error) {
	if c.PanelsDir() == "" {
		return nil, nil
	}
	m, err := memory.Open(c.PanelsDir())
	if err != nil {
		return nil, err
	}
	for _, skipped := range m.Skipped() {
		printer.Say("note", skipped.Error())
	}
	return m, nil
}

// Remember opens the episode's panels. The plain strategy has none.
func (e *Episode) Remember(parts *Answerers) error {
	if e.Plain {
		return nil
	}
	var err error
	e.Memory, err = OpenMemory(e.Config, e.Printer)
	e.Memory.Visit(e.Config.Place).Offer(&parts.Planner, e.Summary.Goal)
	return err
}
