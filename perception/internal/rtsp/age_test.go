package rtsp

import (
	"testing"
	"time"
)

func TestOnlyAWholeMarkDeclaresAnAge(t *testing.T) {
	const picture = "\x00\x00\x00\x01\x65\x88"
	for unit, want := range map[string]time.Duration{
		"\x00" + ageMark + "000000250000\x80" + picture: 250 * time.Millisecond,
		ageMark + "999999999999\x80":                    999999999999 * time.Microsecond,
		ageMark + "-00000250000\x80":                    0,
		ageMark + "25":                                  0,
		"000000250000" + picture:                        0,
	} {
		if got := declaredAge([]byte(unit)); got != want {
			t.Errorf("%q is %s old, not %s", unit, got, want)
		}
	}
}

func FuzzAnAgeNeverMakesAFrameNewer(f *testing.F) {
	f.Add([]byte("000000250000\x80"))
	f.Fuzz(func(t *testing.T, rest []byte) {
		if age := declaredAge(append([]byte(ageMark), rest...)); age < 0 {
			t.Error(age)
		}
	})
}
