// Package perception answers one question: what do we see, and how old is it?
//
// A source keeps only its newest picture, and stamps it with its capture time
// rather than its arrival. The measurements here need no model.
package perception
