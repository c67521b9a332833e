package rtsp

import (
	"bytes"
	"regexp"
	"strconv"
	"time"
)

// ageMark opens an H.264 SEI unit of unregistered user data, in which a sender says how old its picture was when it left.
// The 16 bytes after the size are the data's id. docs/cameras.md has the format.
const ageMark = "\x00\x00\x01\x06\x05\x1ctci-frame-age-us"

var ageDigits = regexp.MustCompile(`^\d{12}`)

// declaredAge is 0 for an access unit that has no such mark. An age needs no shared clock, and passes through any relay.
func declaredAge(unit []byte) time.Duration {
	_, rest, _ := bytes.Cut(unit, []byte(ageMark))
	microseconds, _ := strconv.ParseInt(string(ageDigits.Find(rest)), 10, 64)
	return time.Duration(microseconds) * time.Microsecond
}
