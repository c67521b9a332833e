package handheld

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"tci/core"
	"tci/core/pix"
	"tci/perception"
)

var floorName = regexp.MustCompile(`^\d{1,2}$`)

// Photos reads a controls*.jsonl file of lift panels. It keeps the floor keys that a person close to the panel would
// see: 36 pixels or more, and the only one of their name. A key with more colour than its photo may be lit already, and is left out.
func Photos(list string) (photos []Photo, err error) {
	const leastSide, fewestKeys = 36, 3
	data, err := os.ReadFile(list)
	if err != nil {
		return nil, err
	}
	for line := range bytes.Lines(data) {
		var c struct {
			Image, Kind, Label string
			Box                core.Box
		}
		if err := json.Unmarshal(line, &c); err != nil {
			return nil, fmt.Errorf("%s: %w", list, err)
		}
		if len(photos) == 0 || photos[len(photos)-1].Name != c.Image {
			photos = append(photos, Photo{Name: c.Image})
		}
		if last := &photos[len(photos)-1]; c.Kind == "button" && floorName.MatchString(c.Label) {
			last.Keys = append(last.Keys, core.Region{Name: c.Label, Box: c.Box})
		}
	}
	for i, photo := range photos {
		picture, err := perception.LoadPhoto(filepath.Join(filepath.Dir(list), photo.Name))
		if err != nil {
			return nil, err
		}
		chroma := func(box core.Box) int {
			mean := pix.Resize(pix.Crop(picture, box.Rect()), picture.Rect.Min).Pix[:3]
			return int(slices.Max(mean)) - int(slices.Min(mean))
		}
		photos[i].Picture, photos[i].Keys = picture, slices.DeleteFunc(slices.Clone(photo.Keys), func(k core.Region) bool {
			twice := slices.ContainsFunc(photo.Keys, func(other core.Region) bool { return other.Name == k.Name && other.Box != k.Box })
			return twice || k.Box.ShortSide() < leastSide || chroma(k.Box) > chroma(core.BoxOf(picture.Rect))+12
		})
	}
	return slices.DeleteFunc(photos, func(p Photo) bool { return len(p.Keys) < fewestKeys }), nil
}

// HasDigits reports whether the photo will do for a Timer.
func (p Photo) HasDigits() bool {
	return len(core.Filter(p.Keys, isDigit)) >= 2
}
