package panel

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"tci/core/ledger"
)

// lockTimeout is far beyond the time that a write takes.
const lockTimeout = time.Minute

// lock holds the folder of panels until the returned file is closed. The lock is on the folder itself, so it leaves no
// file for git to find, and ends with the process. Only its holder makes drafts there, so any others are removed.
func lock(dir string) (*os.File, error) {
	held, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(lockTimeout); ; time.Sleep(5 * time.Millisecond) {
		err = syscall.Flock(int(held.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			break
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) || time.Now().After(deadline) {
			held.Close()
			return nil, fmt.Errorf("%s cannot be locked (%w); see whether another tci is stuck while writing there", dir, err)
		}
	}
	entries, _ := held.ReadDir(0)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ledger.DraftPrefix) {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name())) // Its writer died.
		}
	}
	return held, nil
}

// createFolder makes a panel appear whole.
func createFolder(folder string, pictures map[string][]byte, text []byte) error {
	dir := filepath.Dir(folder)
	hidden := filepath.Join(dir, ledger.DraftPrefix+rand.Text())
	if err := os.Mkdir(hidden, 0o700); err != nil {
		return err
	}
	err := writeFiles(hidden, pictures, text)
	if err == nil {
		err = syscall.Rename(hidden, folder) // Unlike os.Rename, it replaces an empty folder.
	}
	return errors.Join(err, os.RemoveAll(hidden), ledger.SyncDir(dir))
}

// writeFiles has the pictures on the disk before the text that names them.
func writeFiles(folder string, pictures map[string][]byte, text []byte) error {
	for name, data := range pictures {
		if err := ledger.WriteBytes(filepath.Join(folder, name), data); err != nil {
			return err
		}
	}
	return ledger.WriteBytes(filepath.Join(folder, File), text)
}
