package panel

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"reflect"

	"tci/core/ledger"
)

// Revision changes whenever the panel does. It is empty for a panel that holds nothing.
func (p *Panel) Revision() string {
	if reflect.DeepEqual(*p, Panel{Name: p.Name}) {
		return ""
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(encode(p, nil)))
}

// CheckRename returns why a panel cannot take a name.
func CheckRename(dir, name, to string) error {
	name, err := Folder(dir, name)
	taken, unfit := Folder(dir, to)
	if err = cmp.Or(err, unfit); err != nil {
		return err
	}
	if _, err := os.Lstat(filepath.Join(dir, taken)); err == nil && taken != name {
		return fmt.Errorf("there is a panel %q already; choose another name", taken)
	}
	return nil
}

// Rename gives a panel's folder another name. It replaces no other panel.
func Rename(dir, name, to string) error {
	held, err := lock(dir)
	if err != nil {
		return err
	}
	defer held.Close()
	if err := CheckRename(dir, name, to); err != nil {
		return err
	}
	if name, err = Folder(dir, name); err != nil || name == to {
		return err
	}
	if err := os.Rename(filepath.Join(dir, name), filepath.Join(dir, to)); err != nil {
		return err
	}
	return ledger.SyncDir(dir)
}
