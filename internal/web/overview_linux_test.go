package web_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/browser"
)

func TestOverviewAndSearchLeadToTheHeap(t *testing.T) {
	testenv.Slow(t)
	tab := browser.Open(t, serveProcess(t, buildPlanted(t)).URL()+"#/")
	tab.Wait(`.way-in.first[href="#/heap/census"]`, "Explore the heap")
	search(tab, "lostchild")
	tab.Wait("#search-options:not([aria-busy]) a:nth-child(2)", "InstancesheapApp.LostChild")
	tab.Screenshot("overview-heap")
	tab.Press(kb.ArrowDown + kb.Enter)
	wantFragment(t, tab, "#/heap/census?type=App.LostChild")
}
