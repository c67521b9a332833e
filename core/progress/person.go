package progress

import (
	"bufio"
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

// Keyboard is whoever answers on standard input.
type Keyboard struct {
	printer *Printer
	// Terminal is false for a pipe or a file.
	Terminal bool
	lines    chan string
	listen   func()
}

// Keyboard reads nothing until the first question.
func (p *Printer) Keyboard(in *os.File) *Keyboard {
	k := &Keyboard{printer: p, Terminal: term.IsTerminal(int(in.Fd())), lines: make(chan string)}
	// A read from a terminal cannot be cancelled, so the reader lives as long as the process.
	k.listen = sync.OnceFunc(func() {
		go func() {
			defer close(k.lines)
			for scanner := bufio.NewScanner(in); scanner.Scan(); {
				k.lines <- scanner.Text()
			}
		}()
	})
	return k
}

// Ask waits for a line.
func (k *Keyboard) Ask(ctx context.Context, question string) (string, error) {
	return k.line(ctx, question+" (type the answer, then Enter)")
}

// Agrees is true only for y or yes.
func (k *Keyboard) Agrees(ctx context.Context, question string) bool {
	answer, _ := k.line(ctx, question+" [y/N]")
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}

func (k *Keyboard) line(ctx context.Context, prompt string) (string, error) {
	k.listen()
	// What was typed before the question is no answer to it.
	for typed := k.Terminal; typed; {
		select {
		case _, typed = <-k.lines:
		case <-time.After(50 * time.Millisecond):
			typed = false
		}
	}
	k.printer.Say("question", prompt)
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case line, ok := <-k.lines:
		if !ok {
			return "", io.EOF
		}
		return line, nil
	}
}
