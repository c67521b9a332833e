// Package lamps tells whether lamps and keys are lit, with no model.
//
// Nobody said which lamps were on in the taught photo, so each picture is first judged alone. Brightness and colour
// prove nothing, since paint has both. Light shows itself by what paint cannot do: a core that is overexposed within
// its own colour, strokes that keep their colour only at the edge, and a halo on the panel. A lamp is unlit if nothing
// in it is brighter than the room's light makes other things, or if a similar lamp nearby shows how it would look when
// lit. The key reader (package nets) settles what shows none of these signs. It is not used alone, since it takes more
// glints for light.
//
// Then the pictures are compared, allowing for exposure, a colour cast, glare, blur and a small shift. A marked rise or
// fall settles a lamp that neither picture could. A change that reaches in from outside the box is a finger or glare,
// and gives no reading.
package lamps
