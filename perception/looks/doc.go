// Package looks finds a thing that the robot saw on an earlier visit, and says
// which of its stored looks it has now.
//
// Rooms and panels have few corners, and light changes every level, so a thing
// is found by the directions of its edges and of those round it. They vote for
// places at each size. The likeliest are fitted, from coarse edges to fine, and
// one is taken only if the surroundings tell it from all the others.
//
// A look is then compared pixel by pixel. Light, glare and blur may explain a
// difference, as far as the surroundings bear them out. Any spot that they
// leave unexplained makes it another state.
package looks
