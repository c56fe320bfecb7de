package web_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/browser"
)

func TestRetained(t *testing.T) {
	tab := browser.Open(t, serveProcess(t, buildPlanted(t)).URL()+"#/heap/top")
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
	tab := browser.Open(t, serveProcess(t, buildThreads(t)).URL()+"#/heap/top")
	tab.Wait(".retained-bar", "Main.Link")
	tab.Screenshot("retained-haskell")
}
