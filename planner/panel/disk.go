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
)

// draftPrefix hides what is half written. Only the holder of the lock makes drafts.
const draftPrefix = ".tci-draft-"

// lockPatience is far beyond the time that a write takes.
const lockPatience = time.Minute

// lock holds the folder of panels until it is closed. A lock on the folder
// itself leaves no file for git to find, and ends with the process.
func lock(dir string) (*os.File, error) {
	held, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(lockPatience); ; time.Sleep(5 * time.Millisecond) {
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
		if strings.HasPrefix(entry.Name(), draftPrefix) {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name())) // Its writer died.
		}
	}
	return held, nil
}

// createFolder makes a panel appear whole.
func createFolder(folder string, pictures map[string][]byte, text []byte) error {
	dir := filepath.Dir(folder)
	hidden := filepath.Join(dir, draftPrefix+rand.Text())
	if err := os.Mkdir(hidden, 0o700); err != nil {
		return err
	}
	err := writeFiles(hidden, pictures, text)
	if err == nil {
		err = syscall.Rename(hidden, folder) // Unlike os.Rename, it replaces an empty folder.
	}
	return errors.Join(err, os.RemoveAll(hidden), syncFolder(dir))
}

// writeFiles has the pictures on disk before the text that names them.
func writeFiles(folder string, pictures map[string][]byte, text []byte) error {
	for name, data := range pictures {
		if err := writeFile(folder, name, data); err != nil {
			return err
		}
	}
	return writeFile(folder, File, text)
}

func writeFile(folder, name string, data []byte) error {
	file, err := os.OpenFile(filepath.Join(folder, draftPrefix+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), filepath.Join(folder, name))
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return syncFolder(folder)
}

func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	defer folder.Close()
	// Some file systems cannot sync a folder.
	if err := folder.Sync(); !errors.Is(err, syscall.EINVAL) {
		return err
	}
	return nil
}
