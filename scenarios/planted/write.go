package planted

import (
	"errors"
	"fmt"
	"hash/fnv"
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"

	"tci/core/pix"
)

// Write makes DIR/SCENARIO/SEED-PLANT for each plant, unless it is there already.
// A seed that three divides gets no true last frame.
func Write(dir string, stage Stage, seed uint64, plants ...string) (err error) {
	var s *setup
	for _, plant := range plants {
		home := filepath.Join(dir, stage.Scenario, fmt.Sprintf("%d-%s", seed, plant))
		if _, err := os.Stat(filepath.Join(home, "case.yaml")); err == nil {
			continue
		}
		if s == nil {
			s, err = newSetup(stage, seed)
		}
		if err == nil {
			err = s.write(home, plant)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *setup) write(home, plant string) error {
	name := fnv.New64()
	_, _ = name.Write([]byte(s.Scenario + plant))
	f := &film{setup: s, plant: plant, random: rand.New(rand.NewPCG(s.seed, name.Sum64()))}
	start, first := s.startOf(plant), fmt.Sprint(s.seed)
	if start["door"] != s.start["door"] {
		first += "-open"
	}
	truth := s.pressed(start, s.Control)
	end, control := truth, s.Control
	switch plant {
	case NoEffect:
		end = start
	case Wrong:
		end, control = s.pressed(start, s.Wrong), s.Wrong
	case DrumOpen:
		end = with(s.pressed(s.start, s.Control), map[string]string{"door": "open"})
	}
	var pictures [3]*image.RGBA
	for i, state := range []map[string]string{start, end, truth} {
		var err error
		if pictures[i], err = s.picture(state); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(home, 0o755); err != nil {
		return err
	}
	kind, reached := truthOf(plant)
	text := fmt.Sprintf("version: 1\naction: press %s\nfirst_frame: ../%s-first.jpg\ntruth: {reached: %t, errors: [%s], label: %s}\n",
		s.Control, first, reached, kind, plant)
	err := errors.Join(
		save(filepath.Join(home, "..", first+"-first.jpg"), pix.Crop(pictures[0], viewport)),
		f.shoot(filepath.Join(home, "video.mp4"), pictures[0], pictures[1], control),
	)
	if s.seed%3 != 0 {
		// The true frame is of another take, from not quite the same place.
		offset := image.Pt(f.random.IntN(41)-20, f.random.IntN(31)-15)
		err = errors.Join(err, save(filepath.Join(home, "last.jpg"), pix.Crop(pictures[2], viewport.Add(offset))))
	}
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(home, "case.yaml"), []byte(text), 0o644)
}

// save writes a JPEG file. It keeps a file that exists, since other cases may have been judged by it.
func save(path string, picture *image.RGBA) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	jpeg, err := pix.JPEG(picture)
	return errors.Join(err, os.WriteFile(path, jpeg, 0o644))
}
