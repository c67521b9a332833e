package perception

import "tci/core"

// Changes is a shim.
func Changes(before, after core.Frame) ([]core.Box, bool) {
	if before.Image == after.Image || !Differ(before, after) {
		return nil, true
	}
	return []core.Box{core.BoxOf(after.Image.Rect)}, true
}
