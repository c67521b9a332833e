// Package recognise finds stored pictures of flat panels in a frame.
//
// It goes from cheap guesses to dear proof. Spots of the frame are described
// and hashed, and each entry's spots are looked up among them. Pairs that agree
// on a pose make a guess. Only the best guesses get their pictures loaded: the
// frame is aligned with the picture edge by edge, and the two are compared in
// small windows, by correlation, which light and glare hardly change.
//
// An entry is found if most of the detail on its panel's face is alike. It is
// the same if no window differs, on the face or in print near it.
//
// The innermost loops over pixels are marked go:norace, since the race detector
// slows them tenfold. What they write belongs to their own goroutine.
package recognise
