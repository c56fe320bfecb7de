package web_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/browser"
)

func TestRetained(t *testing.T) {
	planted := testenv.Build(t, testenv.Fixture{Sources: []string{"../../swift/objects/testdata/planted.swift"}, Optimize: true, Strip: true})
	tab := browser.Open(t, serveProcess(t, planted).URL()+"#/heap/top")
	tab.Wait(".retained-details a[href^='#/heap/object?address=0x']", "The largest")
	tab.Screenshot("retained")

	tab.Click(".retained-bar", "App.World")
	tab.Wait(".breadcrumbs [aria-current]", "App.World")
	tab.Wait(".retained-details a[href='#/heap/census?type=App.World']", "All instances")
	tab.Screenshot("retained-world")
	tab.Press(kb.ArrowDown)
	child, _, _ := strings.Cut(chosenTile(tab), ", ")
	if child == "App.World" {
		t.Fatal("the arrow did not lead down")
	}
	tab.Press(kb.Enter)
	tab.Wait(".breadcrumbs [aria-current]", child)
	tab.Wait(".retained-bar.above", "App.World")
	tab.Press(kb.Escape)
	tab.Wait(".breadcrumbs [aria-current]", "App.World")

	tab.AllowRefusals()
	tab.Go("#/heap/top?under=0x10")
	tab.Wait(".error", "0x10")
}

func TestRetainedInHaskell(t *testing.T) {
	testenv.Slow(t)
	threads := testenv.BuildHaskell(t, testenv.Haskell{Sources: []string{"../../ghc/objects/testdata/Threads.hs"}, Strip: true})
	tab := browser.Open(t, serveProcess(t, threads).URL()+"#/heap/top")
	tab.Wait(".retained-bar", "Main.Link")
	tab.Screenshot("retained-haskell")
}
