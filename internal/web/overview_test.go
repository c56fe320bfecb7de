package web_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/browser"
)

// search types words into the search box, from anywhere on the page.
func search(tab *browser.Tab, words string) {
	tab.Wait("#search input", "")
	tab.Press("/" + kb.Backspace + words) // unlike a keyboard, the driver types a key whose default was prevented
}

// wantFragment fails the test unless the page goes to an address that starts with want.
func wantFragment(t *testing.T, tab *browser.Tab, want string) {
	t.Helper()
	tab.Wait("#search input[aria-expanded=false]", "")
	if got := browser.Eval[string](tab, "decodeURIComponent(location.hash)"); !strings.HasPrefix(got, want) {
		t.Errorf("the page is at %s, want %s", got, want)
	}
}

const chosenOption = "#search-options [aria-selected=true]"

func TestOverviewAndSearch(t *testing.T) {
	tab := browser.Open(t, serveFile(t, "../../examples/shop").LaunchURL())
	tab.Wait("main", "ELF executable")
	tab.Wait(`.way-in[href="#/types"]`, "2 classes")
	tab.Wait(`.gauge[href="#/types?module=Shop"]`, "Shop")
	tab.Screenshot("overview")

	search(tab, "cART"+kb.Enter) // before the answer has come
	wantFragment(t, tab, "#/types?name=Shop.Cart")
	search(tab, "total cart")
	tab.Wait("#search-options:not([aria-busy]) [aria-selected=true] .title mark", "total")
	tab.Press(kb.ArrowDown)
	tab.Wait(chosenOption, "method descriptor for Shop.Cart.total()")
	tab.Press(kb.Enter)
	wantFragment(t, tab, "#/name?name=$s4Shop4CartC5totalSiyFTq")
	search(tab, "0x4178")
	tab.Wait(chosenOption, "Shop.Cart.total() -> Swift.Int + 8")
	tab.Press(kb.Escape)
	search(tab, "<img src=x>")
	tab.Wait("#search-options", "No match")
	tab.Press(kb.Escape)

	search(tab, "s4Shop4CartC5totalSiyF")
	tab.Wait("#search-options:not([aria-busy]) a:nth-child(2)", "Shop.Cart.total()")
	tab.Wait(chosenOption, "Explain this name")
	tab.Press(kb.Enter)
	tab.Wait(`.whereabouts a[href="#/code?address=0x4170"]`, "Show its code")
	if got := tab.Wait(".mangled", "Cart"); got != "$s4Shop4CartC5totalSiyF" {
		t.Errorf("the pieces make up %s", got)
	}
	tab.Click(".mangled .piece", "Cart")
	tab.Press(kb.ArrowUp + kb.ArrowUp)
	tab.Wait(".mangled .lit", "Shop")

	tab.Go("#/name?name=base_GHCziShow_zdwshowSignedInt_info")
	tab.Wait(".whereabouts", "defines no symbol")
	tab.Wait("h1", "GHC.Show.$wshowSignedInt")
	tab.Go("#/name?name=_ZN4shop5totalEi")
	tab.Wait("h1", "shop::total(int)")
	tab.Go("#/search?q=item")
	tab.Wait(`.list-row:first-child[href="#/types?name=Shop.Item"]`, "struct")
}

func TestSearchInLargePrograms(t *testing.T) {
	testenv.Slow(t)
	for _, test := range []struct{ name, path, words, best, mangled string }{
		{"swiftlint", testenv.CorpusFile(t, "swiftlint"), "rule", "SwiftLintCore.Rule",
			"$s13SwiftLintCore4RuleP8validate4fileSayAA14StyleViolationVGAA0aB4FileC_tFTq"},
		{"pandoc", testenv.Tool(t, "pandoc"), "inline", "Text.Pandoc.Definition.Inline", "base_GHCziShow_zdwshowSignedInt_info"},
	} {
		t.Run(test.name, func(t *testing.T) {
			tab := browser.Open(t, serveFile(t, test.path).LaunchURL())
			tab.Wait("main", "executable")
			tab.Screenshot("overview-" + test.name)
			if test.name == "pandoc" {
				tab.Click("summary", "aeson")
				tab.Wait(`details[open] a[href="#/types?module=Data.Aeson.Types.Internal"]`, "")
				tab.Screenshot("packages")
			}
			search(tab, test.words)
			tab.Wait("#search-options:not([aria-busy])", test.best)
			tab.Screenshot("search-" + test.name)
			tab.Press(kb.ArrowUp + kb.Enter)
			tab.Wait(".list-row", test.best)
			tab.Screenshot("results-" + test.name)
			tab.Press(kb.End)
			tab.Wait("a.cursor", "")
			tab.Go("#/name?name=" + test.mangled)
			tab.Wait(".whereabouts p:not(.loading)", "")
			tab.Click(".mangled .piece:nth-child(3)", "")
			tab.Screenshot("name-" + test.name)
			tab.Do(chromedp.EmulateViewport(900, 800))
			tab.Go("#/")
			tab.Wait("main", "executable")
			tab.Screenshot("narrow-" + test.name)
		})
	}
}
