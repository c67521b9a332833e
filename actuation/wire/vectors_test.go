package wire_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"tci/actuation/robot"
	"tci/actuation/wire"
	"tci/core"
	"tci/internal/testkit"
)

// player is the connection, the body and the clock of the vectors' robot.
type player struct {
	core.WallClock
	now         time.Time
	tick        func()
	handle      func(wire.Message)
	feed        func([]byte, func(wire.Message))
	beats       bool
	outcome     core.Outcome
	body, sent  []string
	lastMessage []byte
}

func (p *player) Now() time.Time                            { return p.now }
func (p *player) Every(_ time.Duration, tick func()) func() { p.tick = tick; return func() {} }
func (p *player) Identity() uint32                          { return 7 }
func (p *player) Listen(handle func(wire.Message))          { p.handle = handle }
func (p *player) Close()                                    {}
func (p *player) Halt() int                                 { p.body = append(p.body, "halt"); return 1 }

func (p *player) Poll() (core.Outcome, bool) { return p.outcome, p.outcome.Status != "" }

func (p *player) Start(m wire.Message) {
	p.outcome, p.body = core.Outcome{}, append(p.body, fmt.Sprint("start ", m.Do, " ", m.Seq))
}

func (p *player) Send(m wire.Message) {
	if m.Type != wire.Beat || p.beats {
		p.lastMessage = testkit.Must(wire.Encode(m))
		p.sent = append(p.sent, "< "+string(p.lastMessage))
	}
}

func (p *player) Abilities() core.Abilities {
	return core.Abilities{Name: "finger", Verbs: []core.Verb{core.Press, core.BackUp}, MaxForce: 8, MaxTravel: 1.5, Reach: 0.45}
}

func (p *player) play(verb, rest string) {
	switch verb {
	case "beats":
		p.beats = true
	case "clock":
		// The clock only goes forwards, so a lower number has wrapped.
		step := uint32(testkit.Must(strconv.ParseUint(rest, 10, 32))) - uint32(p.now.UnixMilli())
		p.now = p.now.Add(time.Duration(step) * time.Millisecond)
		p.tick()
	case "finish":
		testkit.Must(fmt.Sscan(rest, &p.outcome.Status, &p.outcome.Presses))
	case "serial":
		p.feed([]byte(testkit.Must(strconv.Unquote(`"`+strings.ReplaceAll(rest, `"`, `\"`)+`"`))), p.handle)
	case ">", "mqtt":
		if m, ok := wire.Unseal([]byte(rest)); ok {
			p.handle(m)
		}
	default:
		panic("an unknown line: " + verb)
	}
}

func TestTheGoKitMatchesTheVectors(t *testing.T) {
	cases := strings.Split(string(testkit.Must(os.ReadFile("../robot/vectors.txt"))), "\ncase ")[1:]
	if len(cases) == 0 {
		t.Fatal("there are no cases")
	}
	for _, text := range cases {
		name, lines, _ := strings.Cut(strings.TrimSpace(text), "\n")
		p := &player{now: time.UnixMilli(0), feed: wire.Deframer()}
		robot.Serve(p, p, p, 800*time.Millisecond)
		var due []string
		for line := range strings.SplitSeq(lines, "\n") {
			verb, rest, _ := strings.Cut(line, " ")
			switch verb {
			case "start", "halt", "<":
				if len(due) == 0 || due[0] != line {
					t.Fatalf("%s: got %q, want %s", name, due, line)
				}
				due = due[1:]
			case "line", "payload":
				got := map[string][]byte{"line": wire.Frame(p.lastMessage), "payload": append(wire.Seal(p.lastMessage), '\n')}[verb]
				if string(got) != rest+"\n" {
					t.Fatalf("%s: got %q, want %s", name, got, rest)
				}
			default:
				if len(due) > 0 {
					t.Fatalf("%s: %q came before %s", name, due, line)
				}
				p.body, p.sent = nil, nil
				p.play(verb, rest)
				due = slices.Concat(p.body, p.sent)
			}
		}
		if len(due) > 0 {
			t.Errorf("%s: it ended with %q", name, due)
		}
	}
}
