package progress

import (
	"bufio"
	"context"
	"io"
	"os"
	"sync"

	"golang.org/x/term"
)

// Person returns a way to ask whoever is at the terminal, or nil if the input
// is not one.
func (p *Printer) Person(in *os.File) func(ctx context.Context, question string) (string, error) {
	if !term.IsTerminal(int(in.Fd())) {
		return nil
	}
	// A read from a terminal cannot be cancelled, so the reader lives as long
	// as the process.
	lines := make(chan string)
	listen := sync.OnceFunc(func() {
		go func() {
			defer close(lines)
			for scanner := bufio.NewScanner(in); scanner.Scan(); {
				lines <- scanner.Text()
			}
		}()
	})
	return func(ctx context.Context, question string) (string, error) {
		listen()
		p.Say("question", question+" (type the answer, then Enter)")
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case line, ok := <-lines:
			if !ok {
				return "", io.EOF
			}
			return line, nil
		}
	}
}
