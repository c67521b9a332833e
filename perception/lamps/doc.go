// Package lamps tells whether lamps and keys are lit, with no model.
//
// Nobody said which lamps were on in the taught photo, so each picture is first
// judged alone. Brightness and colour prove nothing, since paint has both. Light
// shows itself by what paint cannot do: a heart overexposed within its own
// colour, strokes that keep their colour only at the edge, and a halo on the
// panel. A lamp is unlit if it has nothing brighter than the room's light gives
// other things, or if a twin nearby shows how it would look when lit. The key
// reader settles what shows none of these signs. Alone, it takes more glints for light.
//
// Then the pictures are compared, allowing for exposure, a colour cast, glare,
// blur and a small shift. A marked rise or fall settles a lamp that neither
// picture could. A change that reaches in from outside the box is a finger or
// glare, and gives no reading.
package lamps
