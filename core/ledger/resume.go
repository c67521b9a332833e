package ledger

import "path/filepath"

// Result is a line about one item of a run that can be resumed, such as a question or an episode.
type Result interface {
	Line
	// Key names the item. It is "" for a line that is only a step towards an item's result.
	Key() string
	// Done is false for a failure, which a later run tries again.
	Done() bool
}

// Resume claims dir for the settings, and opens the shard's journal. The settings may change while dir holds only failures.
func Resume[R Result, S Line](dir string, settings S, shard Shard) (*Journal[R], error) {
	hasResults := func(dir string) (has bool) {
		err := Scan(dir, func(r R, _ Place) { has = has || r.Done() })
		return has || err != nil
	}
	if err := Claim(dir, settings, hasResults); err != nil {
		return nil, err
	}
	return Open[R](filepath.Join(dir, shard.Journal()))
}

// Latest returns, by key, what keep makes of each item's last line. A failure never replaces a result that is done.
func Latest[R Result, V any](dir string, keep func(R, Place) V) (map[string]V, error) {
	latest, done := map[string]V{}, map[string]bool{}
	return latest, Scan(dir, func(r R, at Place) {
		if key := r.Key(); key != "" && (r.Done() || !done[key]) {
			latest[key], done[key] = keep(r, at), r.Done()
		}
	})
}
