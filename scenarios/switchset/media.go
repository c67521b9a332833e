package main

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"slices"

	"tci/core/pix"
	"tci/internal/testkit"
	"tci/internal/testkit/footage"
	"tci/perception"
)

var frameSize = image.Pt(960, 720)

func (s *set) photo(screen int) *image.RGBA {
	return testkit.Must(perception.LoadPhoto(filepath.Join(s.from, "screens", s.States[screen].Image)))
}

func save(picture *image.RGBA) func(string) {
	return func(path string) { testkit.Check(os.WriteFile(path, testkit.Must(pix.JPEG(picture)), 0o644)) }
}

// film writes three seconds of video, which change from the first screen to the second halfway.
// reach says how near the finger is to the button at a time, from 0 (out of view) to 1 (touching).
func (s *set) film(first, second int, b button, reach func(t float64) float64) func(string) {
	return func(path string) {
		const fps = 10
		video, photos := testkit.Must(pix.NewVideo(path, fps)), []*image.RGBA{s.photo(first), s.photo(second)}
		for i := range 3 * fps {
			t := float64(i) / fps
			shot := footage.Shot{Pose: footage.Pose{X: 498, Y: 373, Zoom: 1.05}.Shake(t, 3, 1), Width: 40}
			if x, y := shot.Project(frameSize, math.Floor((b.X1+b.X2)/2), math.Floor((b.Y1+b.Y2)/2)); reach(t) > 0 {
				shot.Finger = image.Pt(int(x), int(y+25+(1-reach(t))*700))
			}
			testkit.Check(video.Add(footage.Film(photos[i*2/(3*fps)], frameSize, shot)))
		}
		testkit.Check(video.Close())
	}
}

func (s *set) screen(n int) item {
	return item{"The screen says: " + s.prompt(n), save(s.photo(n)), s.film(n, n, button{}, func(float64) float64 { return 0 })}
}

// press ends with the finger on the button, before anything changes.
func (s *set) press(b button) item {
	approach := func(t float64) float64 { return min(t/2, 1) }
	return item{"press " + b.Label, s.screen(b.StateID).image, s.film(b.StateID, b.StateID, b, approach)}
}

// use goes on until the finger has left the next screen.
func (s *set) use(b button) item {
	return item{video: s.film(b.StateID, s.after(b), b, func(t float64) float64 { return min(1, 2.6-2.4*math.Abs(t-1.2)) })}
}

func (s *set) markedPoints(screen int) {
	buttons := slices.DeleteFunc(slices.Clone(s.Buttons), func(b button) bool { return b.StateID != screen })
	s.random.Shuffle(len(buttons), func(i, j int) { buttons[i], buttons[j] = buttons[j], buttons[i] })
	photo, options := s.photo(screen), []item{}
	for i, number := range s.random.Perm(4) {
		corner := image.Pt(int(buttons[i].X1), int(buttons[i].Y1))
		pix.Write(photo, image.Rect(0, -6, 26, 24).Add(corner), fmt.Sprint(number+1), color.RGBA{R: 255, G: 255, A: 255})
		options = append(options, item{words: fmt.Sprint("The button marked ", number+1)})
	}
	s.add("ui_grounding/img2txt", fmt.Sprintf("Which marked button is %q?", buttons[0].Label), item{image: save(photo)}, options...)
}
