package record

import (
	"errors"
	"fmt"
	"syscall"

	"tci/core"
)

const makeRoom = "no new motion starts until there is room: delete old runs, set record.max_size, or move record.dir"

// failure explains an error in writing to a folder.
func failure(dir string, err error) error {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return core.Unusable("the disk of %s is full, so %s", dir, makeRoom)
	}
	return fmt.Errorf("run record: %w", err)
}

// Journal is the gate's view of a record. Since the gate sends nothing that it could not write down, it stops
// new motion while there is still room for the run's end.
type Journal struct {
	Run     *Run
	MinFree int64
}

// Write lets the arm retract however full the disk is.
func (j Journal) Write(event string, data any) error {
	intent, isCommand := data.(core.Intent)
	switch {
	case !isCommand:
	case intent.Command.Verb == core.Retract:
		_ = j.Run.Write(event, data) // The result's line then fails too, and ends the run.
		return nil
	default:
		if err := j.Room(); err != nil {
			return err
		}
	}
	return j.Run.Write(event, data)
}

// Room returns an error if the disk is too full to go on. A disk that cannot report its space passes, until a write fails.
func (j Journal) Room() error {
	var disk syscall.Statfs_t
	known := syscall.Statfs(j.Run.Dir, &disk) == nil && disk.Blocks > 0
	if free := disk.Bavail * uint64(disk.Bsize); known && free < uint64(j.MinFree) {
		return core.Unusable("the disk of %s is nearly full (%d MB free, and record.min_free is %d MB), so %s",
			j.Run.Dir, free/1e6, j.MinFree/1e6, makeRoom)
	}
	return nil
}
