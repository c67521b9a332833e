// Package core holds the words that every stage of the loop shares: frame,
// action, check, evidence, verdict and clock. It imports nothing else from
// the project, so the stages can use it without knowing each other.
package core
