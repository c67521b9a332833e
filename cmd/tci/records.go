package main

import (
	"fmt"
	"time"

	"tci/configs"
	"tci/internal/record"
)

// prune holds the records to their caps. A failure is only told, since the disk's own guard stands behind it.
func prune(c configs.Record, say func(topic, text string)) {
	deleted, err := record.Prune(c.Dir, c.MaxSize.Bytes(), c.MaxAge, time.Now())
	if deleted > 0 {
		say("note", fmt.Sprintf("old runs deleted, by record.max_age or record.max_size: %d", deleted))
	}
	if err != nil {
		say("WARNING", "an old run could not be deleted: "+err.Error())
	}
}

func (e *episode) journal() record.Journal {
	return record.Journal{Run: e.record, MinFree: e.config.Record.MinFree.Bytes()}
}
