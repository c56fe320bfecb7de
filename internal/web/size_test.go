package web_test

import (
	"math"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/browser"
)

// chosenTile returns the name of the tile that the keyboard is on.
func chosenTile(tab *browser.Tab) string {
	tab.Wait(".tiles-surface:focus [aria-selected]", "")
	return browser.Eval[string](tab, "document.querySelector('.tile[aria-selected]').ariaLabel")
}

// checkTilesFill checks that the first level of a treemap covers its surface.
func checkTilesFill(t *testing.T, tab *browser.Tab) {
	t.Helper()
	covered := browser.Eval[float64](tab, `new Promise((done) => requestAnimationFrame(() => setTimeout(() => {
		const area = (e) => e.getBoundingClientRect().width * e.getBoundingClientRect().height;
		done([...document.querySelectorAll('.tile[role]')].reduce((sum, e) => sum + area(e), 0) / area(document.querySelector('.tiles-surface')));
	})))`)
	if math.Abs(covered-1) > 0.01 {
		t.Errorf("the tiles cover %.3f of the map", covered)
	}
}

func TestSize(t *testing.T) {
	tab := browser.Open(t, serveFile(t, "../../examples/shop").URL()+"#/size")
	first := chosenTile(tab)
	checkTilesFill(t, tab)
	tab.Wait(".list-row", "Shop")
	tab.Press(kb.ArrowRight)
	if chosenTile(tab) == first {
		t.Errorf("the arrow left the cursor on %s", first)
	}
	tab.Wait(".tooltip", "On disk")
	tab.Wait(".list-row[aria-selected=true]", "")
	tab.Screenshot("size")

	tab.Go("#/size?in=Shop")
	tab.Click(".size-group", "Cart")
	tab.Wait(".tiles-trail a[href='#/types?name=Shop.Cart']", "")
	tab.Wait(".list-row[href^='#/code?address=0x']", "total()")
	tab.Screenshot("size-type")
	if got := browser.Eval[string](tab, `import(document.querySelector("[href$='route.js']").href).then((r) => r.hrefWith({}))`); strings.Count(got, "in=") != 2 {
		t.Errorf("the address became %s", got)
	}
	tab.Press(kb.Backspace)
	tab.Wait(".list-head", "Type")
	if got := chosenTile(tab); !strings.HasPrefix(got, "Shop.Cart, ") {
		t.Errorf("going up led to %s", got)
	}
	tab.Press(kb.Enter)
	tab.Wait(".breadcrumbs [aria-current]", "Shop.Cart")

	tab.Click(".choices a", "By kind")
	tab.Wait(".list-row", "unwind tables")
	tab.Wait(".tile .unattributed", "")
	tab.Do(chromedp.EmulateViewport(900, 700))
	checkTilesFill(t, tab)
	tab.Screenshot("size-narrow")
	tab.Click(".choices a", "Advice")
	tab.Wait(".size-advice", "Symbols that the loader does not need")

	tab.AllowRefusals()
	tab.Go("#/size?in=Nowhere")
	tab.Wait(".error", "there is no row for Nowhere")
}

func TestSizeOfLargePrograms(t *testing.T) {
	testenv.Slow(t)
	for name, path := range map[string]string{
		"swiftlint":     testenv.CorpusFile(t, "swiftlint"),
		"sourcekit-lsp": testenv.ToolchainFile(t, "sourcekit-lsp"),
		"pandoc":        testenv.Tool(t, "pandoc"),
	} {
		t.Run(name, func(t *testing.T) {
			tab := browser.Open(t, serveFile(t, path).URL()+"#/size")
			const first = "a.list-row[href*='in=']"
			chosenTile(tab)
			checkTilesFill(t, tab)
			tab.Wait(first, "")
			tab.Screenshot("size-" + name)
			tab.Click(first, "")
			tab.Wait(".breadcrumbs a + a", "")
			tab.Wait("a.list-row", "")
			checkTilesFill(t, tab)
			tab.Screenshot("size-in-" + name)
			t.Log(browser.Eval[string](tab, `performance.getEntriesByType('resource').filter((r) => r.name.includes('/api/size'))
				.map((r) => Math.round(r.duration) + ' ms, ' + r.decodedBodySize + ' bytes').join('; ')`))
			tab.Click(".choices a", "Advice")
			tab.Wait(".size-advice", "")
			tab.Screenshot("size-advice-" + name)
		})
	}
}
