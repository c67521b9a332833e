// Package planner answers one question: what should happen next, and where?
//
// Everything it asks is a typed Question of one of three kinds of work:
// reading, pointing or planning. A model leads where one can; the label reader
// checks it, and answers alone where none can. Questions become prompts in
// prompts.go and nowhere else, and a stand-in plugs in above that, as an
// Answerer.
//
// Reading is blind: a reading question carries neither the goal nor the
// expected answer. Comparing is the verify package's job.
package planner
