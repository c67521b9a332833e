package console_test

import (
	"image"
	"os"
	"path/filepath"
	"testing"

	"tci/core"
	"tci/core/pix"
	"tci/internal/serve/api"
	"tci/internal/serve/daemon"
	"tci/internal/serve/paneledit"
	"tci/internal/testkit"
	"tci/internal/testkit/browser"
	"tci/internal/testkit/served"
	"tci/perception"
	"tci/perception/labels"
	"tci/planner/panel"
)

func editing(t *testing.T, b *browser.Tab) {
	dir, keys := t.TempDir(), testkit.Must(perception.LoadPhoto("../../../scenarios/panels/microwave/keys.jpg"))
	open(t, b, daemon.Options{Camera: served.Still{Picture: keys}}, api.Options{Panels: paneledit.Folder{
		Dir:    dir,
		Labels: labels.Embedded(),
	}})
	store := func(name string) *panel.Panel {
		t.Helper()
		b.Click("#store", "")
		b.Sees("#stored .outcome", "stored")
		return testkit.Must(panel.Load(filepath.Join(dir, name)))
	}
	rows := func(count int) { t.Helper(); b.Until(`$("#part-list")?.children.length === %d`, count) }
	stop, start := core.Box{550, 474, 731, 603}, core.Box{751, 474, 932, 603}

	b.Click("nav a", "Panels")
	b.Click("#panels a", "New panel")
	b.Click("#sheet button", "Add a frame")
	b.Until(`$(".proposed")`)
	b.Draw("#sheet img", [4]int{770, 490, 770, 490})
	b.Fill("#part-list input", "Start")
	b.Draw("#sheet img", [4]int{530, 454, 700, 580})
	b.Fill("#part-list li:last-child input", "Stop")
	b.Fill("#part-list li:last-child select", "forbidden")
	b.Fill("#lesson [name=name]", "oven")
	b.Reload()
	rows(2)
	b.Shot("editing")
	if text := browser.Eval[string](b, `$("#sheet .picture").innerText`); text != "" {
		t.Errorf("%q covers the keys", text)
	}
	first := store("oven")
	if got := first.Screens[0].Controls; got[0].Box.IoU(start) < 0.8 || !first.Forbids("Stop") {
		t.Errorf("a tap did not snap, or the key is not forbidden: %+v", first)
	}

	b.Draw("#sheet img", [4]int{600, 500, 600, 500})
	b.Draw("#sheet img", [4]int{600, 500, 620, 520})
	b.Draw("#sheet img", [4]int{726, 606, 737, 609})
	b.Fill("#part-list li:last-child select", "control")
	second := store("oven")
	got := second.Screens[0].Controls
	if len(got) != 2 || got[0] != first.Screens[0].Controls[0] || got[1].Box.IoU(stop) < 0.93 || second.Forbids("Stop") {
		t.Errorf("moving, resizing and allowing one key gave %+v", second)
	}

	b.Click("#sheet button", "New frame")
	b.Sees("#stored", "not stored yet")
	rows(2)
	b.Upload("#sheet input", testkit.Must(pix.JPEG(pix.Crop(keys, image.Rect(100, 40, 1200, 700)))))
	b.Holds("#lesson [name=screen]", "photo 2")
	b.Fill("#lesson [name=name]", "microwave")
	testkit.Must(panel.Update(dir, "oven", func(p *panel.Panel, _ panel.Keep) error {
		p.Goals = append(p.Goals, panel.Goal{Say: []string{"learned meanwhile"}})
		return nil
	}))
	b.Click("#store", "")
	b.Sees("#lesson .problem", "has been changed")
	b.Click("#lesson button", "Store my version")
	b.Sees("#stored .outcome", "stored")
	third := testkit.Must(panel.Load(filepath.Join(dir, "microwave")))
	if len(third.Screens) != 2 || len(third.Goals) != 1 || third.Screens[1].Controls[1].Box.IoU(core.Box{450, 434, 631, 563}) < 0.9 {
		t.Errorf("got %+v", third)
	}

	b.Click("#lesson a", "All panels")
	b.Click("#panel-list button", "Remove")
	b.Sees("#panel-list", "microwave")
	b.Click("#panel-list button", "Remove for good")
	b.Until(`$("#panel-list")?.children.length === 0`)
	if left := testkit.Must(os.ReadDir(dir)); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}
