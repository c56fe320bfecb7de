package web_test

import (
	"testing"

	"github.com/bonnet/bonnet/internal/testenv/browser"
)

func TestOverview(t *testing.T) {
	tab := browser.Open(t, serveFile(t, "../../examples/shop").LaunchURL())
	tab.Wait("main", "ELF executable")
	tab.Screenshot("overview")
}
