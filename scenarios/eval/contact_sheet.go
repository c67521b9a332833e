package eval

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"os"
	"path/filepath"

	"tci/core/pix"
	"tci/perception"
)

const (
	tileWidth, tileHeight, captionHeight = 400, 300, 22
	sheetColumns, sheetTiles             = 4, 24
)

// writeSheets draws contact sheets of a pointing run's misses, with the true box in green
// and the point in red. It returns the files' names.
func writeSheets(s *store) (names []string, err error) {
	old, _ := filepath.Glob(filepath.Join(s.dir, "misses*.jpg"))
	for _, path := range old {
		err = errors.Join(err, os.Remove(path))
	}
	var tiles []*image.RGBA
	flush := func() {
		rows := (len(tiles) + sheetColumns - 1) / sheetColumns
		sheet := image.NewRGBA(image.Rect(0, 0, tileWidth*min(len(tiles), sheetColumns), tileHeight*rows))
		for i, tile := range tiles {
			corner := image.Pt(i%sheetColumns*tileWidth, i/sheetColumns*tileHeight)
			draw.Draw(sheet, tile.Rect.Add(corner), tile, image.Point{}, draw.Src)
		}
		name := "misses.jpg"
		if len(names) > 0 {
			name = fmt.Sprintf("misses-%d.jpg", len(names)+1)
		}
		err = errors.Join(err, writeJPEG(filepath.Join(s.dir, name), sheet))
		names, tiles = append(names, name), nil
	}
	for r := range s.results(s.wrong) {
		tiles = append(tiles, tileOf(s.dir, r))
		if len(tiles) == sheetTiles {
			flush()
		}
	}
	if len(tiles) > 0 {
		flush()
	}
	return names, err
}

func tileOf(dir string, r result) *image.RGBA {
	tile := image.NewRGBA(image.Rect(0, 0, tileWidth-2, tileHeight-2))
	pix.Write(tile, image.Rect(0, 0, tileWidth, captionHeight), r.ID+". "+r.Query, color.White)
	if len(r.Shown) == 0 || min(r.Size[0], r.Size[1]) < 1 {
		return tile
	}
	photo, err := perception.LoadPhoto(filepath.Join(dir, r.Shown[0].File))
	if err != nil {
		return tile // It was deleted to save space.
	}
	scale := min(float64(tile.Rect.Dx())/float64(r.Size[0]), float64(tile.Rect.Dy()-captionHeight)/float64(r.Size[1]))
	at := func(x, y float64) image.Point { return image.Pt(int(x*scale), captionHeight+int(y*scale)) }
	photo = pix.Resize(photo, pix.Scaled(image.Pt(r.Size[0], r.Size[1]), scale))
	draw.Draw(tile, photo.Rect.Add(at(0, 0)), photo, image.Point{}, draw.Src)
	box, _, _ := missOf(r)
	pix.Outline(tile, image.Rectangle{Min: at(box[0], box[1]), Max: at(box[2], box[3])}, 2, color.RGBA{G: 255, A: 255})
	if r.Found != nil && r.Found.Found {
		point := at(float64(r.Found.Box.Centre()[0]), float64(r.Found.Box.Centre()[1]))
		pix.Outline(tile, image.Rectangle{Min: point, Max: point}, 5, color.RGBA{R: 255, A: 255})
	}
	return tile
}
