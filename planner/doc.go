// Package planner answers one question: what should happen next, and where?
//
// Everything it asks is a typed Question, for one of three jobs: reading,
// pointing or planning. A model answers if one can do the job, and the label
// reader checks that answer. With no such model, the label reader answers alone.
// A Question becomes a prompt only inside a model's Answerer, so a stand-in is
// another Answerer and never parses a prompt.
//
// Reading is blind: a reading question carries neither the goal nor the
// expected answer. Comparing is the verify package's job.
package planner
