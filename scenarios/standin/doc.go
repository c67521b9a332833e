// Package standin takes a model's place in the simulator. It looks at no
// pixels, so it measures the loop and never a model.
//
// It reads and points from the true state of the frame that it is asked about.
// As a planner it knows how the device works and how it starts, and searches
// that state machine (Solver). It knows of no fault: what became of its actions
// it infers from the picture and the prompt's history, as a model must (belief).
// The noisy one adds errors like those in SWITCH (noise). docs/trials.md has the details.
package standin
