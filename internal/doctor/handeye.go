package doctor

import (
	"fmt"
	"math"

	"tci/configs"
	"tci/core"
	"tci/internal/handeye"
	"tci/internal/memory"
)

// A finger that lands more than this share of a control's width from its middle may miss it.
const tolerance = 0.4

// HandEye compares the last measured error, if there is one, with the smallest stored control, or else with a usual key.
func (d *Doctor) HandEye(c configs.Config) {
	kept, err := handeye.Load(handeye.Path(c.Record.Dir))
	if err == nil && kept.Version == 0 {
		return
	}
	d.begin("hand-eye", kept.Robot)
	if err != nil {
		d.fail("error", err, "")
		return
	}
	const usualKey = 0.019
	control, share := "a key of 19 mm", kept.Metres/usualKey
	if name, width := smallestControl(c.PanelsDir()); name != "" {
		control, share = name, math.Hypot(kept.Offset[0], kept.Offset[1])/width
	}
	d.add(Finding{
		Check: "error", Status: unless(share <= tolerance, Warn),
		Detail: fmt.Sprintf("%.1f mm, which is %.0f%% of the width of %s", 1000*kept.Metres, 100*share, control),
		Fix:    "correct the robot's own camera pose; until then, run `tci robot calibrate` each time that the robot has started",
		Facts:  facts{"metres": kept.Metres, "share": share, "control": control},
	})
}

// smallestControl returns a width as a share of its picture's longer side. The picture is assumed to be from the working distance.
func smallestControl(dir string) (name string, width float64) {
	if dir == "" {
		return "", 0
	}
	stored, err := memory.Open(dir)
	if err != nil {
		return "", 0 // The check of the panels says what is wrong with them.
	}
	for _, p := range stored.Panels() {
		for _, screen := range p.Screens {
			picture, err := stored.Picture(p, screen.Picture)
			if err != nil {
				continue
			}
			for _, control := range screen.Controls {
				if share := float64(control.Box.ShortSide()) / float64(core.BoxOf(picture.Rect).LongSide()); name == "" || share < width {
					name, width = fmt.Sprintf("%q on the panel %s", control.Name, p.Name), share
				}
			}
		}
	}
	return name, width
}
