package web_test

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/browser"
)

func TestSwiftCensusInstancesAndInspector(t *testing.T) {
	tab := browser.Open(t, serveProcess(t, buildValues(t)).URL()+"#/heap/census")
	tab.Wait(".resident", "Swift objects")
	tab.Screenshot("census")

	tab.Click(".census-types a", "App.Person")
	tab.Click(".census-middle a", `name: "Ann"`)
	tab.Wait(".words", `small string "Ann"`)
	tab.Wait(".inspector nav", "Type")
	tab.Screenshot("inspector")
	tab.Do(chromedp.EmulateViewport(900, 700))
	tab.Screenshot("inspector-narrow")
	tab.Do(chromedp.EmulateViewport(1440, 900))
	tab.Click(".words a", "App.Person")
	tab.Wait("[role=tree] > * > [role=group] > * > .value-row", `"Bob"`)
	tab.Back()
	tab.Wait("[role=tree] > * > [role=group] > * > .value-row", `"Ann"`)

	const markup = "<img src=x onerror=alert(1)>"
	tab.Go("#/heap/census?type=_ContiguousArrayStorage%3CSwift.String%3E")
	tab.Click(".census-middle a", markup)
	tab.Wait(".values", markup)
	wantNoImage(t, tab)

	typeInto(tab, ".expression input", "many"+kb.Enter)
	tab.Wait(".values", "900 more")
	tab.Press(kb.End + kb.Enter)
	tab.Wait(".values", "[999]")

	tab.Go("#/heap/object?expression=anything")
	tab.Wait(".values", `"two"`)
	tab.Screenshot("object")

	// A cycle is closed, and is fetched when it is opened.
	tab.Go("#/heap/object?expression=ann")
	tab.Click("[aria-expanded=false] > .value-row", "cycle")
	tab.Wait("[role=group] [role=group] [role=group] .value-row", `"Ann"`)

	tab.AllowRefusals()
	tab.Go("#/heap/object?expression=ann.nothing")
	tab.Wait(".error", "has no .nothing")
}

func TestHaskellCensusInstancesAndInspector(t *testing.T) {
	fixture := testenv.Haskell{Sources: []string{"../../inspect/testdata/Values.hs"}, Flags: []string{"-O", "-finfo-table-map"}}
	tab := browser.Open(t, serveCore(t, testenv.BuildHaskell(t, fixture)).URL()+"#/heap/census")
	tab.Wait(".resident", "live closures")
	tab.Screenshot("census-haskell")
	typeInto(tab, ".census-types input", "main.sample")
	tab.Wait(`.census-types a[aria-posinset="1"]`, "Main.")
	tab.Click(".census-types a", "Main.Sample")
	tab.Click(".census-middle a", "fromList")
	tab.Wait(".words", "Data.Map.Internal.Bin")
	tab.Screenshot("inspector-haskell")
	tab.Wait(`.inspector nav a[href$="name=Main.Sample"]`, "Type")
	tab.Go("#/heap/census?type=STACK")
	tab.Click(".census-middle a.list-row", "STACK")
	tab.Wait(".words", "stack pointer")
	tab.Screenshot("stack-haskell")
	tab.Go("#/heap/census?strings=true")
	tab.Wait(".census-middle", "would save")
	tab.Screenshot("strings-haskell")
}

func TestTwoMillionInstancesScroll(t *testing.T) {
	testenv.Slow(t)
	tab := browser.Open(t, serveProcess(t, buildPlanted(t), "list", "2000000").URL()+"#/heap/census?type=App.Kept")
	tab.Click(".census-middle a.list-row", "next:")
	tab.Press(kb.End)
	tab.Click(`.census-middle a[aria-posinset="2000001"]`, "next:")
	tab.Wait(".words", "App.Kept")
	tab.Screenshot("instances")
}

func TestPrintRefusesWhatTheCommandDoes(t *testing.T) {
	address := apiURL(serveProcess(t, buildValues(t)), "print")
	for parameters, want := range map[string]int{
		"":                                  http.StatusBadRequest,
		"&expression=ann&depth=-1":          http.StatusBadRequest,
		"&type=Person&as=Int":               http.StatusBadRequest,
		"&expression=nobody":                http.StatusNotFound,
		"&expression=0x10":                  http.StatusUnprocessableEntity,
		"&type=Person&expression=.name":     http.StatusOK,
		"&expression=ann&raw=true&length=0": http.StatusOK,
	} {
		if response, body := ask(t, address+parameters, nil); response.StatusCode != want {
			t.Errorf("%s: got %d, want %d: %.200s", parameters, response.StatusCode, want, body)
		}
	}
}
