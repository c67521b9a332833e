package recognise

import (
	"cmp"
	"errors"
	"image"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"tci/core"
	"tci/perception/internal/plane"
)

// Entry is one stored picture.
type Entry struct {
	// Features come from Describe. Picture is called each time that the pixels are needed.
	Features []byte
	Picture  func() (*image.RGBA, error)
	// Parts are the boxes of its controls, lamps and displays. They say where in the picture the panel is.
	Parts []core.Box
	// Varies may look different in a frame that is still of this picture.
	Varies []core.Box
	// Panel names the device. Screens of one device are less readily dismissed as look-alikes of each other.
	Panel string
}

// entry is what an Index keeps of an Entry.
type entry struct {
	layout
	number    int
	panel     string
	picture   func() (*image.RGBA, error)
	keypoints []plane.Keypoint
	// face is found when the picture is first loaded.
	outlined sync.Once
	face     image.Rectangle
}

// Index is a set of entries. It is safe for concurrent use, and holds no C memory.
type Index struct {
	mu      sync.Mutex
	entries []*entry
}

// Add returns the entry's number, counted from 0. Features that are damaged, or of another version, are an error.
func (x *Index) Add(given Entry) (int, error) {
	if given.Picture == nil {
		return 0, errors.New("the entry has no picture")
	}
	bounds, keypoints, err := decode(given.Features)
	if err != nil {
		return 0, err
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	e := &entry{number: len(x.entries), panel: given.Panel, picture: given.Picture, keypoints: keypoints}
	e.layout = layoutOf(bounds, given.Parts, given.Varies)
	x.entries = append(x.entries, e)
	return e.number, nil
}

// Find returns the entries that a frame shows, the best first. If a stored
// picture cannot be loaded, it returns the error beside the other matches.
func (x *Index) Find(frame *image.RGBA) (matches []Match, err error) {
	// So many weak candidates may fail before the rest are given up.
	const patience, strong = 3, 25
	if frame == nil {
		return nil, errors.New("there is no frame to recognise")
	}
	x.mu.Lock()
	entries := x.entries
	x.mu.Unlock()
	if len(entries) == 0 || min(frame.Rect.Dx(), frame.Rect.Dy()) < leastSide {
		return nil, nil
	}
	frame = plane.Packed(frame)
	pyramid := plane.PyramidOf(frame)
	defer pyramid.Close()
	var shown []candidate
	failures := 0
	for _, c := range shortlist(pyramid, entries) {
		for _, found := range shown {
			c.guesses = slices.DeleteFunc(c.guesses, func(g plane.Guess) bool { return c.isWeakerCopy(g, found) })
		}
		if failures == patience || len(c.guesses) == 0 {
			continue
		}
		match, found, loadErr := c.verify(frame, pyramid)
		err = errors.Join(err, loadErr)
		if found {
			c.same = match.Same
			matches, shown = append(matches, match), append(shown, c)
		} else if c.support() < strong {
			failures++
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.rank(), a.rank()) })
	return matches, err
}

// candidate is an entry that the frame may show.
type candidate struct {
	*entry
	guesses []plane.Guess
	// same is true once it has been found unchanged.
	same bool
}

// isWeakerCopy is true of a guess with far less support than a candidate that has been found, if it lies in the same
// place or has no more support than chance gives. Keys of one make cause many such guesses, and each would cost
// decoding a picture.
func (c candidate) isWeakerCopy(ours plane.Guess, found candidate) bool {
	const chance = 20
	theirs, centre, share := found.guesses[0], plane.Centre(c.hull), 0.2
	// At another size, a true twin has fewer keypoints in common with the frame.
	ratio := ours.To.Scale(centre) / theirs.To.Scale(plane.Centre(found.hull))
	if found.same && c.panel != found.panel && ratio > 1/1.5 && ratio < 1.5 {
		share = 0.7
	}
	place := theirs.To.Bounds(found.around(found.hull, found.unit))
	return ours.Support < share*theirs.Support && (ours.Support < chance || ours.To.Of(centre).In(place))
}

// shortlist returns the entries that are worth loading, the likeliest first. A large index is first sifted by a sample
// of each entry's keypoints.
func shortlist(pyramid *plane.Pyramid, entries []*entry) []candidate {
	const few, most, sample, nearly, leastSupport = 5, 24, 4, 0.6, 4
	if len(entries) > 2*few {
		sifted := ranked(pyramid, entries, sample)
		entries = nil
		for i, c := range sifted[:min(len(sifted), most)] {
			if i < few || c.support() >= nearly*sifted[0].support() {
				entries = append(entries, c.entry)
			}
		}
	}
	return slices.DeleteFunc(ranked(pyramid, entries, 1), func(c candidate) bool { return c.support() < leastSupport })
}

// ranked guesses each entry's pose from every nth keypoint, and returns the entries that have a guess, by falling support.
func ranked(pyramid *plane.Pyramid, entries []*entry, oneIn int) []candidate {
	list := make([]candidate, len(entries))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, e := range entries {
		group.Go(func() error {
			keypoints := make([]plane.Keypoint, len(e.keypoints)/oneIn)
			for k := range keypoints {
				keypoints[k] = e.keypoints[k*oneIn]
			}
			list[i] = candidate{entry: e, guesses: pyramid.Guesses(keypoints)}
			return nil
		})
	}
	_ = group.Wait() // None fails.
	list = slices.DeleteFunc(list, func(c candidate) bool { return len(c.guesses) == 0 })
	slices.SortStableFunc(list, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.support(), a.support()), a.number-b.number)
	})
	return list
}

func (c candidate) support() float64 { return c.guesses[0].Support }
