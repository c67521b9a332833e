// Package looks finds a thing that the robot saw on an earlier visit, and says which of its stored looks it has now.
//
// Each look is registered (package plane) by the thing and what is round it, and is placed only if the surroundings
// tell it from its look-alikes. Light, glare and blur may then explain a difference (package change), as far as the
// surroundings bear them out. Any spot that they leave unexplained makes it another state.
package looks
