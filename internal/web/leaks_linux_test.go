package web_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/browser"
)

// clashes lists the boxes and labels that overlap another, or stick out of their drawing.
const clashes = `[...document.querySelectorAll(".graph")].flatMap((graph) => {
	const all = graph.getBoundingClientRect(), shapes = [...graph.querySelectorAll(".box, .label")];
	return shapes.filter((shape, i) => {
		const a = shape.getBoundingClientRect();
		return a.left < all.left || a.right > all.right || a.top < all.top || a.bottom > all.bottom ||
			shapes.slice(0, i).map((other) => other.getBoundingClientRect())
				.some((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom);
	}).map((shape) => shape.textContent);
})`

func expectTidyGraphs(t *testing.T, tab *browser.Tab, screenshot string) {
	t.Helper()
	browser.Eval[bool](tab, "new Promise((done) => requestAnimationFrame(() => setTimeout(done, 0, true)))")
	tab.Screenshot(screenshot)
	if found := browser.Eval[[]string](tab, clashes); len(found) > 0 {
		t.Errorf("in %s, these overlap or are clipped: %q", screenshot, found)
	}
}

func TestSwiftLeaksPathsAndTasks(t *testing.T) {
	tab := browser.Open(t, serveProcess(t, buildPlanted(t)).URL()+"#/heap/leaks")
	tab.Wait("h1", "leaked objects")
	tab.Wait(".deck-cycles article:has(.ring)", "Making App.LostChild.parent or App.LostParent.child weak")
	tab.Wait(".ring .field", "callback")
	tab.Wait(".deck-cycles dd", "100 × App.LostPayload")
	tab.Wait(".deck-orphans header", "4 ×App.LostRetained")
	tab.Wait(".deck-findings .box", "App.World")
	expectTidyGraphs(t, tab, "leaks")
	tab.Click(".leaks-verdict button", "Over-retained")
	tab.Wait("section:focus", "App.LostRetained")
	tab.Wait(".list-row", "App.LostParent")
	tab.Screenshot("leaks-end")

	tab.Go("#/heap/why")
	tab.Wait(".empty", "Give a type")
	tab.Press("Kept" + kb.Enter)
	tab.Wait(".chain .repeat", "999 times")
	expectTidyGraphs(t, tab, "why")

	tab.Press(kb.Tab + kb.Tab + kb.Tab)
	tab.Wait(`a.box:focus[href^="#/heap/object?address=0x"]`, "App.World")

	tab.Go("#/heap/why?subject=Kept&offset=1")
	tab.Wait(".deck-pager", "2 to 2 of 2")
	tab.Wait(".deck .box", "App.Counter")

	tab.Go("#/heap/why?subject=LostPayload")
	tab.Wait(".fate.leaked", "Leaked through a retain cycle")
	expectTidyGraphs(t, tab, "why-leaked")

	tab.Go("#/heap/tasks")
	tab.Wait("h1", "5 tasks")
	tab.Wait(".badge", "suspended")
	tab.Screenshot("tasks")
	tab.Go("#/heap/why?subject=" + tab.Wait(".tasks-member a", "0x"))
	tab.Wait("h1", "(task)")

	tab.AllowRefusals()
	tab.Go("#/heap/why?subject=0x10")
	tab.Wait(".error", "no object at 0x10")
}

func TestHaskellLeaksPathsAndThreads(t *testing.T) {
	tab := browser.Open(t, serveProcess(t, buildThreads(t)).URL()+"#/heap/tasks")
	tab.Wait("h1", "threads")
	tab.Wait(".tasks-member", "watcher")
	tab.Screenshot("threads")
	tab.Go("#/heap/why?subject=" + tab.Wait(".tasks-member a", "0x"))
	tab.Wait("h1", "TSO")

	tab.Go("#/heap/leaks")
	tab.Wait("h1", "No leaks among")
	expectTidyGraphs(t, tab, "leaks-none")

	tab.Go("#/heap/why?subject=Link")
	tab.Wait(".chain .repeat", "19,999 times")
	expectTidyGraphs(t, tab, "why-haskell")
}

func TestLargeCyclesAndLongPaths(t *testing.T) {
	testenv.Slow(t)
	path := testenv.Build(t, testenv.Fixture{Sources: []string{"testdata/tangled.swift"}})
	tab := browser.Open(t, serveProcess(t, path).URL()+"#/heap/leaks")
	tab.Wait(".ring .repeat", "7 times")
	tab.Wait(".leaks-links .field", "previous")
	expectTidyGraphs(t, tab, "tangled")
	tab.Click(".deck-more", "9 more")
	tab.Wait(".leaks-type:focus", "App.Tagged")
	tab.Click(".deck-pager a", "Next")
	tab.Wait(".deck-cycles:focus .deck-pager", "25 to ")
	expectTidyGraphs(t, tab, "tangled-next")

	tab.Go("#/heap/why?subject=Treasure")
	tab.Wait(".chain .skipped", "steps left out")
	expectTidyGraphs(t, tab, "why-long")
}
