// Package handheld makes first-person clips of a person at a panel, with their truth, and scores `tci replay` on them.
//
// The camera walks in, shakes, and may swing away. The picture has motion blur, a rolling shutter, bands of flicker,
// drifting exposure and heavy compression. The hand is drawn in space, so it has parallax and casts a shadow. It may
// be in view from the first frame, hover over other keys, and stay to the end. The panel is a photo of a real lift's,
// a drawn one, or a device of the physics room.
//
// Places are in metres from the panel's middle: x to the right, y up, and z towards the person. Times are in seconds.
package handheld
