// Package verify answers one question: did the world change as intended?
//
// A Session is a pure state machine. It takes evidence into an append-only log, and returns either
// a Request for more evidence or the findings for a verdict. It asks no model and moves no robot,
// so the log alone reproduces the verdict.
//
// Evidence is weighed as odds, until they pass a threshold one way or the other (a sequential probability
// ratio test). Part of each source's error repeats from every viewpoint, which caps that source's weight.
// Evidence is never deleted: a named rule discounts it, and the finding lists that rule.
//
// The terms used throughout:
//
//   - A case is one check with its evidence. The subject is what the check is about, such as a lamp.
//   - The baseline is the evidence captured before the last action ended.
//   - A reading is a model's answer about a frame, and the reader is that model. A measurement needs no model.
//   - A comparison says whether the subject's pixels differ between two frames from one viewpoint.
//   - An answer is definite if it supports or opposes the check.
//   - A vote is one kind of source's latest answer from one viewpoint.
//   - An interval is a run of evidence during which the subject had one state, as far as is known.
//   - A reader's answer flips if asking "which is wrong?" gets a different one, as it should.
package verify
