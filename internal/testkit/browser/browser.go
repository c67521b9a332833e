// Package browser drives a real Chromium as a person would, with clicks and keys.
package browser

import (
	"context"
	"encoding/base64"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var shots = flag.String("screenshots", "", "save the pages that tests look at in this `DIR`")

// Escape is that key.
const Escape = kb.Escape

// Tab fails its test when an action does, or a script throws.
type Tab struct {
	t     testing.TB
	ctx   context.Context
	phone bool
}

// Open starts a browser in which every name under .test is this machine, and no other is known.
func Open(t testing.TB) *Tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.NoSandbox, chromedp.DisableGPU,
		chromedp.Flag("host-resolver-rules", "MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-proxy-server", true))
	ctx, free := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(ctx)
	if err := chromedp.Do(ctx); err != nil {
		free()
		t.Fatalf("%v; `make test` installs Chromium", err)
	}
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err == nil && (message.Exception != nil || strings.Contains(message.Text, "Content Security Policy")) {
				t.Errorf("%s:%d: %s", message.URL, message.Line, message.Text)
			}
		}
	}()
	t.Cleanup(func() { cancel(); free(); <-done })
	tab := &Tab{t: t, ctx: ctx}
	tab.Desktop()
	return tab
}

func run[T any](b *Tab, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

// Eval returns an expression's value, once it has one. In it, $ finds an element.
func Eval[T any](b *Tab, format string, args ...any) T {
	b.t.Helper()
	script := "(async ($) => " + fmt.Sprintf(format, args...) + ")((s) => document.querySelector(s))"
	return run(b, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
}

// Desktop gives the tab a laptop's screen.
func (b *Tab) Desktop() { b.phone = false; run(b, chromedp.EmulateViewport(1280, 760)) }

// Phone gives it a small touch screen.
func (b *Tab) Phone() {
	b.phone = true
	run(b, chromedp.EmulateViewport(375, 700, chromedp.EmulateMobile, chromedp.EmulateTouch))
}

// Go loads a page.
func (b *Tab) Go(url string) { b.t.Helper(); run(b, chromedp.Navigate(url)) }

// Reload loads the page again.
func (b *Tab) Reload() { b.t.Helper(); run(b, chromedp.Reload()) }

// Holds waits for a field to have a value.
func (b *Tab) Holds(selector, value string) {
	b.t.Helper()
	b.Until(`$(%q)?.value === %q`, selector, value)
}

// Until waits for an expression to be true.
func (b *Tab) Until(format string, args ...any) {
	b.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !Eval[bool](b, "!!("+format+")", args...); time.Sleep(30 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("gave up waiting for %s; the page says:\n%.3000s", fmt.Sprintf(format, args...), Eval[string](b, "document.body.innerText"))
		}
	}
}

// Sees waits for a visible element to hold some text, in any case.
func (b *Tab) Sees(selector, text string) {
	b.t.Helper()
	b.Until(`$(%[1]q)?.checkVisibility() && $(%[1]q).innerText.toLowerCase().includes(%q)`, selector, strings.ToLower(text))
}

// find scrolls to the first usable element that holds some text, and returns its place on the screen.
func (b *Tab) find(selector, text string) [4]float64 {
	b.t.Helper()
	element := fmt.Sprintf(`[...document.querySelectorAll(%q)].find((e) =>
		e.checkVisibility() && !e.disabled && e.complete !== false && e.innerText.startsWith(%q))`, selector, text)
	b.Until("%s", element)
	return Eval[[4]float64](b, `{
		const e = window.found = %s;
		e.scrollIntoView({block: "nearest"});
		const r = e.getBoundingClientRect();
		return [r.x, r.y, r.width, r.height] }`, element)
}

// Click clicks, or on a phone taps, the first such element whose text begins so.
func (b *Tab) Click(selector, text string) {
	b.t.Helper()
	// On a busy machine, the page may move after the element was found. A click that lands elsewhere is swallowed, and tried again.
	for range 5 {
		at := b.find(selector, text)
		Eval[bool](b, `{
			window.hit = null;
			const guard = (e) => { if (!(hit = found.contains(e.target))) { e.stopPropagation(); e.preventDefault() } };
			addEventListener("click", guard, {capture: true, once: true});
			return true }`)
		b.clickAt(at[0]+at[2]/2, at[1]+at[3]/2)
		b.Until("hit !== null")
		if Eval[bool](b, "hit") {
			return
		}
	}
	b.t.Fatalf("%s %q cannot be hit", selector, text)
}

func (b *Tab) clickAt(x, y float64) {
	if b.phone {
		run(b, chromedp.TapXY(x, y))
	} else {
		run(b, chromedp.MouseClickXY(x, y))
	}
}

// Draw drags a box over an image, in the image's own pixels. An empty box is a click.
func (b *Tab) Draw(selector string, box [4]int) {
	b.t.Helper()
	at := b.find(selector, "")
	scale, shown := at[2]/Eval[float64](b, "$(%q).naturalWidth", selector), [4]float64{}
	for i, value := range box {
		shown[i] = at[i%2] + scale*float64(value)
	}
	if box[0] == box[2] {
		b.clickAt(shown[0], shown[1])
	} else {
		run(b, chromedp.DragAndDropXY(shown[0], shown[1], shown[2], shown[3], 2))
	}
}

// Fill sets a field, as pasting would.
func (b *Tab) Fill(selector string, value any) {
	b.t.Helper()
	b.find(selector, "")
	Eval[bool](b, `{ const e = $(%q); e.value = %q;
		return ["input", "change"].every((type) => e.dispatchEvent(new Event(type, {bubbles: true}))) }`, selector, fmt.Sprint(value))
}

// Upload chooses a file in a file field.
func (b *Tab) Upload(selector string, data []byte) {
	b.t.Helper()
	Eval[bool](b, `{
		const [field, chosen] = [$(%q), new DataTransfer()];
		chosen.items.add(new File([Uint8Array.from(atob(%q), (c) => c.charCodeAt(0))], "photo"));
		field.files = chosen.files;
		return field.dispatchEvent(new Event("change")) }`, selector, base64.StdEncoding.EncodeToString(data))
}

// Type sends keys to whatever has the focus.
func (b *Tab) Type(keys string) { b.t.Helper(); run(b, chromedp.KeyEvent(keys)) }

// Shot saves the screen, if the test was given -screenshots.
func (b *Tab) Shot(name string) {
	if *shots == "" {
		return
	}
	if b.phone {
		name += "-phone"
	}
	if err := os.WriteFile(filepath.Join(*shots, name+".png"), run(b, chromedp.CaptureScreenshot()), 0o644); err != nil {
		b.t.Fatal(err)
	}
}

// Elsewhere returns a URL under another name for this machine.
func Elsewhere(url, name string) string { return strings.Replace(url, "127.0.0.1", name+".test", 1) }

// For lends the tab to a subtest.
func (b *Tab) For(t testing.TB) *Tab { return &Tab{t: t, ctx: b.ctx, phone: b.phone} }
