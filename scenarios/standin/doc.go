// Package standin answers the loop's questions from a simulated world's true
// state, and looks at no pixels. It measures the loop, never a model.
//
// It needs nothing but the scenario. It reads and points from the true state of
// the frame that it is asked about, and plans by searching the state machine.
// As a planner it can be fooled: it knows of no fault in advance, and says done
// without looking. The noisy one adds errors like those in SWITCH, each fixed
// by a hash of the seed and of what is asked. docs/trials.md has the details.
package standin
