package core

import (
	"cmp"
	"slices"
)

// Filter returns the items that are wanted, in a new slice.
func Filter[T any](items []T, wanted func(T) bool) (kept []T) {
	for _, item := range items {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Map returns what convert makes of each item.
func Map[T, U any](items []T, convert func(T) U) (converted []U) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// Median returns the middle value, the upper one of two, or zero if there is none.
func Median[T cmp.Ordered](values []T) (median T) {
	if len(values) == 0 {
		return median
	}
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

// Abs returns a number without its sign.
func Abs[T ~int | ~int64 | ~float32 | ~float64](n T) T {
	if n < 0 {
		return -n
	}
	return n
}
