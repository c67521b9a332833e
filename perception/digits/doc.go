// Package digits reads seven-segment displays, LED or LCD, with no model.
//
// A box is read in up to eight attempts: four channels, in each of which some
// kind of display stands out, by two styles of telling ink from ground. An
// attempt finds the strokes, levels their row into a strip, fits cells of one
// width to it, and corrects the strip by the segments that it found.
//
// The rest is doubt. Each lit segment must be straight and even, and each
// other plainly unlit. No other ink may lie among the digits, no part of a
// digit beside them, and nothing over them. Attempts that pass must agree.
//
// Lengths in a strip are in its pixels, of which a digit is 32 high.
package digits
