package recognise

import (
	"cmp"
	"errors"
	"image"
	"runtime"
	"slices"
	"sync"
)

// Index is a set of entries. It is safe for concurrent use, and holds no C memory.
type Index struct {
	mu      sync.Mutex
	entries []*entry
	cache   cache
}

// Add returns the entry's number, counted from 0. Features that are damaged, or of another version, are an error.
func (x *Index) Add(entry Entry) (int, error) {
	e, err := newEntry(entry)
	if err != nil {
		return 0, err
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	e.number, x.entries = len(x.entries), append(x.entries, e)
	return e.number, nil
}

// Find returns the entries that a frame shows, the best first. If a stored
// picture cannot be loaded, it returns the error beside the other matches.
func (x *Index) Find(frame *image.RGBA) (matches []Match, err error) {
	// So many weak candidates may fail before the rest are given up.
	const patience, strong = 6, 25
	if frame == nil {
		return nil, errors.New("there is no frame to recognise")
	}
	x.mu.Lock()
	entries := x.entries
	x.mu.Unlock()
	if len(entries) == 0 || min(frame.Rect.Dx(), frame.Rect.Dy()) < leastSide {
		return nil, nil
	}
	v, failures := newView(packed(frame)), 0
	var same []candidate
	for _, c := range v.shortlist(entries) {
		if slices.ContainsFunc(same, c.echoes) {
			continue
		}
		m, trouble := x.cache.get(c.entry)
		if err = errors.Join(err, trouble); trouble != nil {
			continue
		}
		// Once one is the same, most others are its kin, and plainly different.
		brief := len(same) > 0
		match, ok := v.verify(m, c.guesses, brief)
		if brief && match.Same {
			match, ok = v.verify(m, c.guesses, false)
		}
		if match.Same {
			same = append(same, c)
		}
		if ok {
			matches = append(matches, match)
		} else if c.guesses[0].support < strong {
			if failures++; failures == patience {
				break
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.rank(), a.rank()) })
	return matches, err
}

// candidate is an entry that the frame may show.
type candidate struct {
	*entry
	pairs   []pair
	seeds   []seed
	guesses []guess
}

// echoes is true of another panel that lies where one has been found the same, and has far less to show for it.
// Keys of one make give many such, and each would cost a picture's decoding.
func (c candidate) echoes(same candidate) bool {
	theirs := same.guesses[0]
	place := theirs.h.Bounds(same.around(same.hull, same.unit))
	return c.panel != same.panel && !slices.ContainsFunc(c.guesses, func(ours guess) bool {
		share := 0.2
		// At another size, a true twin has fewer spots in common with the frame.
		if ratio := ours.h.Scale(ours.middle) / theirs.h.Scale(theirs.middle); ratio > 1/1.5 && ratio < 1.5 {
			share = 0.55
		}
		return ours.support >= share*theirs.support || !ours.h.Of(ours.middle).In(place)
	})
}

// shortlist returns the entries that are worth their pixels, the likeliest first.
func (v *view) shortlist(entries []*entry) (list []candidate) {
	const guessed, verified, many = 48, 24, 64
	tablesUsed := tables
	if len(entries) > many {
		tablesUsed /= 2
	}
	list = make([]candidate, len(entries))
	inParallel(len(list), func(i int) {
		pairs := v.pairs(entries[i], tablesUsed)
		list[i] = candidate{entry: entries[i], pairs: pairs, seeds: seeds(pairs)}
	})
	list = slices.DeleteFunc(list, func(c candidate) bool { return len(c.seeds) == 0 })
	slices.SortStableFunc(list, func(a, b candidate) int { return cmp.Compare(b.seeds[0].votes, a.seeds[0].votes) })
	list = list[:min(len(list), guessed)]
	inParallel(len(list), func(i int) { list[i].guesses = guesses(list[i].pairs, list[i].seeds) })
	list = slices.DeleteFunc(list, func(c candidate) bool { return len(c.guesses) == 0 })
	slices.SortStableFunc(list, func(a, b candidate) int { return cmp.Compare(b.guesses[0].support, a.guesses[0].support) })
	return list[:min(len(list), verified)]
}

// inParallel does each of n jobs, on as many cores as there are.
func inParallel(n int, do func(i int)) {
	var group sync.WaitGroup
	workers := min(n, runtime.GOMAXPROCS(0))
	for first := range workers {
		group.Go(func() {
			for i := first; i < n; i += workers {
				do(i)
			}
		})
	}
	group.Wait()
}
