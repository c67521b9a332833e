// Package progress prints a run as it happens.
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/term"

	"tci/core"
	"tci/core/secret"
)

const (
	// A longer line is cut short. The record has it whole.
	maxLine = 400
	// Where the output is no terminal, Busy prints a new line after firstSign, and then one every laterSigns.
	firstSign, laterSigns = 3 * time.Second, 15 * time.Second
)

// Printer writes one line an event. It is safe for concurrent use.
type Printer struct {
	// Also, if it is set before the first line, gets every line except those of Busy.
	Also func(topic, text string)

	secrets  secret.Filter
	terminal bool

	mu  sync.Mutex
	out io.Writer
}

// New returns a printer that never shows the secrets.
func New(out io.Writer, secrets secret.Filter) *Printer {
	file, ok := out.(*os.File)
	return &Printer{out: out, secrets: secrets, terminal: ok && term.IsTerminal(int(file.Fd()))}
}

// Plain keeps text from models and cameras from steering the terminal.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}

// Say prints a line under a short topic.
func (p *Printer) Say(topic, text string) {
	text = strings.TrimSpace(Plain(p.secrets.Apply(text)))
	if letters := []rune(text); len(letters) > maxLine {
		text = string(letters[:maxLine]) + "…"
	}
	if p.Also != nil && topic != "waiting" {
		p.Also(topic, text)
	}
	p.print("%10s  %s\n", topic, text)
}

func (p *Printer) print(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.terminal {
		format = "\r\x1b[K" + format // Overwrite Busy's line.
	}
	_, _ = fmt.Fprintf(p.out, format, args...)
}

// Busy shows how long we have waited for someone, until done is called.
func (p *Printer) Busy(who string) (done func()) {
	start, next := time.Now(), firstSign
	stop := core.WallClock{}.Every(time.Second, func() {
		waited := time.Since(start).Round(time.Second)
		if p.terminal {
			p.print("%10s  %.50s, %s", "waiting", Plain(who), waited)
		} else if waited >= next {
			next += laterSigns
			p.Say("waiting", fmt.Sprintf("%s, %s", who, waited))
		}
	})
	return func() {
		stop()
		p.print("")
	}
}
