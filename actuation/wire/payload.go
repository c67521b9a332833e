package wire

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
)

// Over MQTT, a message may end with its checksum as one more member. TCP's own
// misses some damage, and a number with one wrong digit would be a new command.

const (
	sumOpening = `,"crc":"`
	sumLength  = len(sumOpening) + len(`0000"}`)
)

// seal adds the checksum where it fits.
func seal(message []byte) []byte {
	if len(message)-1+sumLength > MaxBytes {
		return message
	}
	return fmt.Appendf(slices.Clone(message[:len(message)-1]), `%s%04X"}`, sumOpening, crc16(message))
}

func unseal(payload []byte) (Message, bool) {
	m, err := Decode(payload)
	at := len(payload) - sumLength
	if err != nil || at < 0 || !bytes.HasPrefix(payload[at:], []byte(sumOpening)) {
		return m, err == nil
	}
	sum, err := strconv.ParseUint(string(payload[at+len(sumOpening):][:4]), 16, 16)
	return m, err == nil && uint16(sum) == crc16(append(slices.Clone(payload[:at]), '}'))
}
