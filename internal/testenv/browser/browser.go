// Package browser drives headless Chromium, for the tests and the benchmark of the web page.
package browser

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/bonnet/bonnet/internal/testenv"
)

// Program is the browser's name on PATH.
const Program = "chromium-headless-shell"

// patience bounds each step, so that a page which never gets there fails its test.
const patience = 90 * time.Second

// Start starts a browser with one tab, which knows no host but 127.0.0.1. Cancelling ends it.
func Start(path string) (tab context.Context, cancel func(), err error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1440, 900),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("disable-component-update", true))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	tab, _ = chromedp.NewContext(allocator) // stop cancels it too
	return tab, stop, chromedp.Do(tab)
}

// A Tab is a page under test. Any error in its console fails the test.
type Tab struct {
	t   testing.TB
	ctx context.Context

	mutex         sync.Mutex
	allowRefusals bool
}

// Open starts a browser at url, for the length of the test.
func Open(t testing.TB, url string) *Tab {
	t.Helper()
	ctx, cancel, err := Start(testenv.Tool(t, Program))
	var watching sync.WaitGroup
	t.Cleanup(func() {
		cancel()
		watching.Wait()
	})
	if err != nil {
		t.Fatal(err)
	}
	tab, messages := &Tab{t: t, ctx: ctx}, chromedp.Console(ctx)
	watching.Go(func() {
		for message, err := range messages {
			if err == nil && !tab.allows(message) {
				t.Errorf("in the console: %v", message)
			}
		}
	})
	tab.Do(chromedp.Navigate(url))
	return tab
}

// AllowRefusals lets the server answer with an error status, which the browser logs.
func (tab *Tab) AllowRefusals() {
	tab.mutex.Lock()
	defer tab.mutex.Unlock()
	tab.allowRefusals = true
}

func (tab *Tab) allows(message chromedp.ConsoleMessage) bool {
	tab.mutex.Lock()
	defer tab.mutex.Unlock()
	return tab.allowRefusals && message.Source == "network"
}

// Run returns the result of an action.
func Run[T any](tab *Tab, action chromedp.Action[T]) T {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		tab.t.Fatal(err)
	}
	return result
}

// Eval returns the value of a JavaScript expression. Arguments are formatted as by fmt.
func Eval[T any](tab *Tab, format string, args ...any) T {
	tab.t.Helper()
	return Run(tab, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
}

// Do runs actions in turn.
func (tab *Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	Run(tab, chromedp.Steps(actions...))
}

// Go goes to a fragment, such as "#/types".
func (tab *Tab) Go(fragment string) {
	tab.t.Helper()
	Eval[string](tab, "location.hash = %q", fragment)
}

// Back presses the back button.
func (tab *Tab) Back() {
	tab.t.Helper()
	Eval[bool](tab, "new Promise((done) => { addEventListener('hashchange', () => done(true)); history.back() })")
}

// Press types keys, such as "a" or kb.Enter, into whatever has the focus.
func (tab *Tab) Press(keys string) {
	tab.t.Helper()
	tab.Do(chromedp.KeyEvent(keys))
}

// find is the first element that fits a selector and holds a text.
const find = "[...document.querySelectorAll(%q)].find((e) => e.textContent.includes(%q))"

// Wait waits for an element that fits selector and holds text, and returns all its text.
func (tab *Tab) Wait(selector, text string) string {
	tab.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if found := Eval[[]string](tab, "["+find+"].filter(Boolean).map((e) => e.textContent)", selector, text); len(found) > 0 {
			return found[0]
		}
	}
	page := Eval[string](tab, "location.hash + '\\n' + document.body.innerText")
	tab.t.Fatalf("no %s holds %q. The page says:\n%.3000s", selector, text, page)
	return ""
}

// Click waits as [Tab.Wait] does, and clicks the element.
func (tab *Tab) Click(selector, text string) {
	tab.t.Helper()
	tab.Wait(selector, text)
	Eval[bool](tab, find+".dispatchEvent(new MouseEvent('click', {bubbles: true, cancelable: true}))", selector, text)
}

// Screenshot saves the page in light and in dark, if BONNET_SCREENSHOTS names a folder.
func (tab *Tab) Screenshot(name string) {
	tab.t.Helper()
	folder := os.Getenv("BONNET_SCREENSHOTS")
	if folder == "" {
		return
	}
	for _, scheme := range []string{"dark", "light"} {
		Eval[string](tab, "document.documentElement.style.colorScheme = %q", scheme)
		path := filepath.Join(folder, name+"-"+scheme+".png")
		if err := os.WriteFile(path, Run(tab, chromedp.CaptureScreenshot()), 0o600); err != nil {
			tab.t.Fatal(err)
		}
	}
}
