// Package looks finds an object that the robot saw on an earlier visit, and says which of its stored looks it has now.
//
// Each look is registered (package plane) by the object and its surroundings, and is accepted only if the surroundings
// tell the object from its look-alikes. Light, glare and blur may then explain a difference (package change), as far as
// the surroundings show them too. Any difference that is left means another state.
package looks
