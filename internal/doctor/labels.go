package doctor

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tci/configs"
	"tci/core"
	"tci/perception/labels"
)

const getLabels = "run tci-get-models, which is `make model` in a clone"

// Labels reports whether there is a label reader that works.
func (d *Doctor) Labels(ctx context.Context, c configs.Config) bool {
	dir := c.LabelsDir()
	switch {
	case c.Labels == configs.LabelsOff:
		d.Missing("labels", Skip, "")
		return false
	case dir == "":
		d.Missing("labels", Warn, "to find controls by their printed names and check a model's aim, "+getLabels)
		return false
	}
	d.begin("labels", dir)
	reader, err := labels.Open(dir)
	if err != nil {
		d.fail("read", err, getLabels)
		return false
	}
	defer reader.Close()
	frame, start := drawPanel("Ready", false), time.Now()
	read, err := reader.Read(ctx, frame.Image)
	if err != nil {
		if ctx.Err() == nil {
			d.fail("read", err, "delete the folder, and "+getLabels)
		}
		return false
	}
	took, found := time.Since(start), 0
	for _, key := range keys {
		onKey := func(l core.Label) bool { return core.Mentions(l.Text, key.Name) && key.Box.Contains(l.Box.Centre()) }
		found += oneIf(slices.ContainsFunc(read, onKey))
	}
	d.add(Finding{
		Check: "read", Status: unless(found == len(keys), Fail),
		Detail: fmt.Sprintf("%d of %d keys found, in %s", found, len(keys), formatDuration(took)),
		Fix:    "its files may not belong together: delete the folder, and " + getLabels, Facts: facts{"found": found, "seconds": took.Seconds()},
	})
	return found == len(keys)
}
