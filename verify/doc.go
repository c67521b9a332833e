// Package verify answers one question: did the world change as intended?
//
// A Session is a pure state machine. Evidence goes into a log that only grows, and out comes
// either a Request for more or a verdict. It asks no model and moves no robot, so the log alone
// gives the verdict again.
//
// Evidence is weighed as odds, until they are enough one way or the other (a sequential test).
// Part of each source's error persists from every viewpoint, which caps that source's weight.
// Nothing is ever deleted: to discount evidence is a rule here, and the finding names it.
package verify
