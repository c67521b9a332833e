package panel

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"tci/core"
	"tci/core/yamlfile"
)

// CheckForbidden returns an error if a forbidden name matches no control. Such a name would protect nothing.
func (p *Panel) CheckForbidden() error {
	var known []string
	for _, screen := range p.Screens {
		known = append(known, core.Map(screen.Controls, func(control core.Region) string { return control.Name })...)
	}
	known = append(known, core.Map(p.Things, func(thing Thing) string { return thing.Name })...)
	known = append(known, core.Map(p.Transitions, func(step Transition) string { return step.Action.Target })...)
	for _, name := range p.Forbidden {
		if slices.ContainsFunc(known, sameAs(name)) {
			continue
		}
		if len(known) == 0 {
			return fmt.Errorf("forbidden has %q, but the panel has no controls; teach that one, or move its name to the config's forbid", name)
		}
		return fmt.Errorf("forbidden has %q, which is none of the panel's controls; %s", name, yamlfile.Suggest(name, known))
	}
	return nil
}

// MayForbid reports whether a panel that cannot be loaded may have been meant to forbid a control.
// The answer is yes unless the panel's text can be read, and has no word like the key "forbidden".
func MayForbid(folder string) bool {
	entries, err := os.ReadDir(folder)
	return err != nil || slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		// An editor may have saved it as panel.yml or Panel.yaml.txt.
		if !strings.HasPrefix(strings.ToLower(entry.Name()), "panel.y") {
			return false
		}
		text, err := yamlfile.Read(filepath.Join(folder, entry.Name()))
		if err == nil && (len(bytes.TrimSpace(text)) == 0 || bytes.ContainsRune(text, 0)) {
			err = errors.New("its text is lost")
		}
		return err != nil || slices.ContainsFunc(core.Words(string(text)), func(word string) bool {
			return strings.HasPrefix(word, "forb") || levenshtein.ComputeDistance(word, "forbidden") <= 2
		})
	})
}
