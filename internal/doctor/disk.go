package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"tci/configs"
	"tci/internal/memory"
)

// A run's record takes a few megabytes.
const littleRoom, noRoom = 1 << 30, 100 << 20

// Disk tries the folder of the records, and leaves nothing behind.
func (d *Doctor) Disk(c configs.Config) {
	d.begin("disk", c.Record.Dir)
	free, err := room(c.Record.Dir)
	if err != nil {
		d.fail("write", err, "set record.dir to a folder that this user may write to")
		return
	}
	d.space(free)
}

func (d *Doctor) space(free uint64) {
	d.add(Finding{
		Check: "space", Status: unless(free >= littleRoom, map[bool]string{true: Warn, false: Fail}[free >= noRoom]),
		Detail: fmt.Sprintf("it can be written to, and has %.2f GB free", float64(free)/1e9),
		Fix:    "delete old runs, or set record.dir to another disk", Facts: facts{"free_bytes": free},
	})
}

// room writes a file in the folder, or where that would be made, and returns the bytes that are free there.
func room(dir string) (uint64, error) {
	file, err := os.CreateTemp(dir, ".tci-doctor-")
	if parent := filepath.Dir(dir); errors.Is(err, fs.ErrNotExist) && parent != dir {
		if _, missing := os.Lstat(dir); missing != nil {
			return room(parent)
		}
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return 0, fmt.Errorf("nothing can be written in %s (%w)", dir, failure.Err)
	}
	_, err = file.WriteString("tci")
	var disk syscall.Statfs_t
	err = errors.Join(err, file.Sync(), file.Close(), os.Remove(file.Name()), syscall.Statfs(dir, &disk))
	return disk.Bavail * uint64(disk.Bsize), err
}

// Panels reports whether any is stored.
func (d *Doctor) Panels(dir string) bool {
	d.begin("panels", dir)
	m, err := memory.Open(dir)
	if err != nil {
		d.fail("read", err, "set panels to a folder, or to off")
		return false
	}
	names := []string{}
	for _, panel := range m.Panels() {
		names = append(names, panel.Name)
	}
	detail := "none is stored yet"
	if len(names) > 0 {
		detail = strings.Join(names, ", ")
	}
	d.add(Finding{Check: "read", Status: Pass, Detail: detail, Facts: facts{"panels": names}})
	for _, damage := range m.Skipped() {
		d.add(Finding{Check: "read", Status: Warn, Detail: damage.Error(), Fix: "mend its files, or delete it with `tci panels forget`"})
	}
	if _, err := room(dir); err != nil {
		d.add(Finding{Check: "write", Status: Warn, Detail: err.Error(), Fix: "to teach and learn, set panels to a folder that this user may write to"})
	}
	return len(names) > 0
}
