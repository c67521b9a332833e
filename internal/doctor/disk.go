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

// With less than this above record.min_free, a day of trials may not fit.
const littleRoom = 1e9

// Disk tries the folder of the records, and leaves nothing behind.
func (d *Doctor) Disk(c configs.Config) {
	d.begin("disk", c.Record.Dir)
	free, err := freeSpace(c.Record.Dir)
	if err != nil {
		d.fail("write", err, "set record.dir to a folder that this user may write to")
		return
	}
	d.space(free, uint64(c.Record.MinFree.Bytes()))
}

func (d *Doctor) space(free, least uint64) {
	d.add(Finding{
		Check: "space", Status: unless(free >= least+littleRoom, warnOrFail(free >= least)),
		Detail: fmt.Sprintf("it can be written to, and has %.2f GB free; no motion starts under %g GB", float64(free)/1e9, float64(least)/1e9),
		Fix:    "delete old runs, set record.max_size, or move record.dir to another disk", Facts: facts{"free_bytes": free},
	})
}

// freeSpace writes a file in the folder, or where that would be made, and returns the bytes that are free there.
func freeSpace(dir string) (uint64, error) {
	file, err := os.CreateTemp(dir, ".tci-doctor-")
	if parent := filepath.Dir(dir); errors.Is(err, fs.ErrNotExist) && parent != dir {
		if _, missing := os.Lstat(dir); missing != nil {
			return freeSpace(parent)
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

// Panels checks the folder of the panels, and reports whether any panel is stored.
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
		d.warn("read", damage.Error(), "mend its files, or delete it with `tci panels forget`")
	}
	if _, err := freeSpace(dir); err != nil {
		d.warn("write", err.Error(), "to teach and learn, set panels to a folder that this user may write to")
	}
	return len(names) > 0
}
