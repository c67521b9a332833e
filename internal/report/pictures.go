package report

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html/template"
	"image"
	"image/jpeg"
	"io/fs"

	"tci/core"
)

const maxBytes = 200 << 20

// pictureSet holds each picture once. The page shows parts of them, so a crop costs nothing.
type pictureSet struct {
	Pictures       []*picture
	files          fs.FS
	byName         map[string]*picture
	bytes, missing int
}

type picture struct {
	ID   string
	Size image.Point
	data []byte
}

// Source is safe: it is made of base64 alone.
func (p *picture) Source() template.URL {
	return template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(p.data))
}

// figure is a part of a picture, perhaps with a box drawn on it.
type figure struct {
	*picture
	Part, Mark image.Rectangle
	Caption    string
}

// ViewBox is the part in SVG's terms.
func (v figure) ViewBox() string {
	return fmt.Sprint(v.Part.Min.X, v.Part.Min.Y, v.Part.Dx(), v.Part.Dy())
}

// figure returns nil for a picture that cannot be shown. A zero part stands for the whole picture.
func (a *pictureSet) figure(name string, part, mark core.Box, caption string) *figure {
	p, known := a.byName[name]
	if !known && name != "" {
		if p = a.load(name); p == nil {
			a.missing++
		}
		a.byName[name] = p
	}
	if p == nil {
		return nil
	}
	whole := image.Rectangle{Max: p.Size}
	v := &figure{picture: p, Part: part.Rect().Intersect(whole), Mark: mark.Rect(), Caption: caption}
	if v.Part.Empty() {
		v.Part = whole
	}
	return v
}

func (a *pictureSet) load(name string) *picture {
	info, err := fs.Stat(a.files, name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > int64(maxBytes-a.bytes) {
		return nil
	}
	data, err := fs.ReadFile(a.files, name)
	if err != nil {
		return nil
	}
	header, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	p := &picture{ID: fmt.Sprint("p", len(a.Pictures)), Size: image.Pt(header.Width, header.Height), data: data}
	a.Pictures, a.bytes = append(a.Pictures, p), a.bytes+len(data)
	return p
}

// grown is a box with a margin of so many times its longer side.
func grown(box core.Box, by float64) core.Box {
	return core.BoxOf(box.Rect().Inset(-int(by * float64(box.LongSide()))))
}
