// Package recognise finds stored pictures of flat panels in a frame.
//
// Each entry's keypoints are matched with the frame's, and only the likeliest entries get their pictures loaded and
// registered (package plane). An entry is found if most of the detail on its panel's face is alike. It is the same
// if nothing has changed (package change) on the face, or in print near it.
package recognise
