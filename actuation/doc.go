// Package actuation answers one question: may we, and did the robot do it?
//
// The Gate is the only way to the robot. Behind it, the link speaks the
// protocol of package wire, and keeps sent, accepted and finished apart.
// Whether the world changed is not its business.
package actuation
