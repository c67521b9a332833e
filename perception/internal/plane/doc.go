// Package plane registers a flat surface: it finds the homography from a Reference, which is a picture with a target
// in it, to another picture's Pyramid. Tracked targets, stored panels and stored looks are all located this way.
//
//  1. Guesses matches keypoints, and fits homographies to the groups of matches that agree on a pose.
//  2. Register warps the reference by each guess, and corrects the guess by optical flow.
//  3. Agreement says where the two pictures then have the same detail.
//  4. Disambiguate compares the pose, pixel by pixel, with rival poses and with those that put a look-alike where the
//     target is. The target is lost unless one pose is clearly the best.
//
// A Tracker takes its guess from the frame before, and searches only when that fails. It always aligns with the
// reference, so errors never add up.
package plane
