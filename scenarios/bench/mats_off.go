//go:build !matprofile

package main

// liveMats is unknown without the matprofile tag, which slows every Mat down.
func liveMats() int { return -1 }
