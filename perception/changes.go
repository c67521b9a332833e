package perception

import "tci/core"

// Changes returns the parts of a frame that differ from an earlier one from the same pose.
func Changes(before, after core.Frame) ([]core.Box, bool) {
	if before.Image == after.Image || !Differ(before, after) {
		return nil, true
	}
	return []core.Box{core.BoxOf(after.Image.Rect)}, true
}
