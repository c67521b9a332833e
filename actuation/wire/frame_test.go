package wire

import (
	"bytes"
	"math"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tci/core"
	"tci/internal/testkit"
)

func messagesIn(chunks ...[]byte) (got []Message) {
	var lines deframer
	for _, chunk := range chunks {
		lines.feed(chunk, func(m Message) { got = append(got, m) })
	}
	return got
}

var press = Message{
	Version: Version, Type: Command, Boot: 7, Lease: 1, Seq: 3, By: 5200, Do: core.Press, Camera: "head",
	Pixel: &core.Point{640, 360}, Size: &core.Point{1280, 720}, At: 4200, Ray: &[3]float64{0, 0, 1}, Force: 8, Count: 1,
}

func TestTheChecksumIsCCITTFalse(t *testing.T) {
	if got := crc16([]byte("123456789")); got != 0x29B1 {
		t.Fatalf("the standard check value is 29B1, not %04X", got)
	}
}

// Robots are written against these bytes.
func TestVersionOneOfALine(t *testing.T) {
	const want = `{"v":1,"t":"cmd","boot":7,"lease":1,"seq":3,"by":5200,"do":"press","cam":"head",` +
		`"px":[640,360],"size":[1280,720],"at":4200,"ray":[0,0,1],"force":8,"count":1}`
	if got := testkit.Must(Encode(press)); string(got) != want {
		t.Errorf("got %s", got)
	}
	if got := frame([]byte("123456789")); string(got) != "@123456789*29B1\n" {
		t.Errorf("got %q", got)
	}
}

func TestALineSurvivesNoiseAndAnySplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := frame(testkit.Must(Encode(press)))
		if rapid.Bool().Draw(t, "crlf") {
			line = bytes.Replace(line, []byte("\n"), []byte("\r\n"), 1)
		}
		data := append(rapid.SliceOfN(rapid.Byte(), 0, 2000).Draw(t, "noise"), line...)
		cut := rapid.IntRange(0, len(data)).Draw(t, "cut")
		if got := messagesIn(data[:cut], data[cut:]); !reflect.DeepEqual(got, []Message{press}) {
			t.Fatalf("got %+v", got)
		}
	})
}

func TestNoFlippedBitMakesAnotherMessage(t *testing.T) {
	line := frame(testkit.Must(Encode(press)))
	for bit := range 8 * len(line) {
		damaged := bytes.Clone(line)
		damaged[bit/8] ^= 1 << (bit % 8)
		// The case of a hex digit may flip, which changes nothing.
		if got := messagesIn(damaged); len(got) > 0 && !reflect.DeepEqual(got, []Message{press}) {
			t.Fatalf("bit %d: %q was taken as %+v", bit, damaged, got)
		}
	}
}

func TestTheLongestCommandFits(t *testing.T) {
	const most, third = math.MaxUint32, -1.0 / 3
	_, err := Encode(Message{
		Type: Command, Boot: most, Lease: most, Seq: most, By: most, At: most, Do: core.Swipe, Camera: strings.Repeat("c", 32),
		Pixel: &core.Point{7679, 4319}, Size: &core.Point{7680, 4320}, Ray: &[3]float64{third, third, third},
		Force: 100 * third, Direction: "right", Metres: third, Speed: third, Spin: 1000 * third,
	})
	if err != nil {
		t.Error(err)
	}
	if _, err := Encode(Message{Type: Hello, Name: strings.Repeat("n", MaxBytes)}); err == nil {
		t.Error("a message over the limit was encoded")
	}
}

func TestNoFlippedBitMakesAnotherPayload(t *testing.T) {
	payload := seal(testkit.Must(Encode(press)))
	for bit := range 8 * len(payload) {
		damaged := bytes.Clone(payload)
		damaged[bit/8] ^= 1 << (bit % 8)
		if got, ok := unseal(damaged); ok && !reflect.DeepEqual(got, press) {
			t.Fatalf("bit %d: %q was taken as %+v", bit, damaged, got)
		}
	}
}

func FuzzPayloads(f *testing.F) {
	f.Add(seal(testkit.Must(Encode(press))))
	f.Add([]byte(`{"t":"stop","crc":"+123"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, ok := unseal(data)
		if !ok {
			return
		}
		if len(data) > MaxBytes || m.Type == "" {
			t.Fatalf("%q was taken", data)
		}
		if encoded, err := Encode(m); err == nil {
			if again, ok := unseal(seal(encoded)); !ok || again.Type != m.Type || again.Seq != m.Seq {
				t.Fatalf("%+v came back as %+v", m, again)
			}
		}
	})
}

func FuzzLines(f *testing.F) {
	f.Add(frame(testkit.Must(Encode(press))))
	f.Add([]byte("boot: ok\r\n@{}*0000\n@@*"))
	f.Add([]byte(`{"t":"result","status":"finished","px":[1,2,3]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var lines deframer
		lines.feed(append(frame(data), data...), func(m Message) {
			if m.Type == "" {
				t.Fatal("a message without a type")
			}
		})
		if len(lines.line) > 2*maxLine {
			t.Fatalf("%d bytes are held", len(lines.line))
		}
	})
}
