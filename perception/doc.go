// Package perception answers one question: what do we see and hear, and how old is it? Nothing here needs a model.
//
// A Camera keeps only its newest picture, stamped with its capture time rather than its arrival, and converts its
// colour only when asked. A File plays a recording in a camera's place. A FrameMonitor watches either source: it
// follows regions, turns what happens into events, and holds frames back while the video is stalled, late or frozen. A
// Target carries a box from an old frame to the newest, and a Lens turns a pixel into a ray.
package perception
