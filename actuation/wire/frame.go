package wire

import (
	"bytes"
	"fmt"
	"strconv"
)

// On a byte stream, a message is one line: @JSON*CRC, where CRC is four hex
// digits. Whatever else the line holds, before the @, is boot noise or a debug
// print.

const maxLine = 1 + MaxBytes + 5 + 1 // With a carriage return.

func frame(payload []byte) []byte {
	return fmt.Appendf(nil, "@%s*%04X\n", payload, crc16(payload))
}

// crc16 is CRC-16/CCITT-FALSE.
func crc16(data []byte) uint16 {
	crc := uint16(0xffff)
	for _, b := range data {
		crc ^= uint16(b) << 8
		for range 8 {
			crc = crc<<1 ^ 0x1021*(crc>>15)
		}
	}
	return crc
}

// deframer keeps the end of the current line, and never more than two lines' worth.
type deframer struct{ line []byte }

func (d *deframer) feed(data []byte, handle func(Message)) {
	for _, b := range data {
		if b != '\n' {
			if d.line = append(d.line, b); len(d.line) >= 2*maxLine {
				d.line = append(d.line[:0], d.line[maxLine:]...)
			}
			continue
		}
		if m, ok := unframe(bytes.TrimSuffix(d.line, []byte("\r"))); ok {
			handle(m)
		}
		d.line = d.line[:0]
	}
}

func unframe(line []byte) (Message, bool) {
	star := len(line) - 5
	if star < 0 || line[star] != '*' {
		return Message{}, false
	}
	sum, err := strconv.ParseUint(string(line[star+1:]), 16, 16)
	if err != nil {
		return Message{}, false
	}
	for rest, found := line[:star], true; found; {
		if _, rest, found = bytes.Cut(rest, []byte("@")); found && crc16(rest) == uint16(sum) {
			m, err := Decode(rest)
			return m, err == nil
		}
	}
	return Message{}, false
}
