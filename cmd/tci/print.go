package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"golang.org/x/term"

	"tci/core/progress"
)

// narration is where steps are printed: beside the result, unless the result is JSON.
func (a *app) narration() *os.File {
	if a.json {
		return os.Stderr
	}
	return os.Stdout
}

func (a *app) logger() *zap.Logger {
	level := zap.WarnLevel
	if a.verbose {
		level = zap.DebugLevel
	}
	return zap.New(zapcore.NewCore(zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig()), zapcore.Lock(os.Stderr), level))
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// printIfJSON is for a result that has been narrated already.
func (a *app) printIfJSON(value any) error {
	if a.json {
		return printJSON(value)
	}
	return nil
}

// printEither prints the value as JSON, or else the text.
func (a *app) printEither(value any, text string) error {
	if a.json {
		return printJSON(value)
	}
	_, err := fmt.Print(text)
	return err
}

// printResult prints a result as JSON, or else in its own text form.
func (a *app) printResult(result interface{ Print(io.Writer) error }) error {
	if a.json {
		return printJSON(result)
	}
	return result.Print(os.Stdout)
}

// table is a result for a person, with a topic before each line.
type table struct{ strings.Builder }

func (t *table) add(topic, format string, args ...any) {
	fmt.Fprintf(&t.Builder, "%10s  %s\n", topic, progress.Plain(fmt.Sprintf(format, args...)))
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// progressBar redraws often on a terminal, and seldom where standard error is a log.
func progressBar(done string, left, before int) (step func()) {
	if before > 0 {
		fmt.Fprintf(os.Stderr, "Resuming: %d %s, and %d are left.\n", before, done, left)
	}
	if left == 0 {
		return func() {}
	}
	pace := 30 * time.Second
	if term.IsTerminal(int(os.Stderr.Fd())) {
		pace = 100 * time.Millisecond
	}
	bar := progressbar.NewOptions(left, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionThrottle(pace),
		progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(true), progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionOnCompletion(func() { fmt.Fprintln(os.Stderr) }))
	return func() { _ = bar.Add(1) }
}
