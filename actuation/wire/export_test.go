package wire

// What the vectors need of the two transports.

var Frame, Seal, Unseal = frame, seal, unseal

func Deframer() func([]byte, func(Message)) { return new(deframer).feed }
