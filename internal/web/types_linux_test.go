package web_test

import (
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/browser"
)

func TestTypeLeadsToItsInstances(t *testing.T) {
	testenv.Slow(t)
	tab := browser.Open(t, serveProcess(t, buildValues(t)).URL()+"#/types?name=App.Person")
	tab.Click(".type-instances", "Instances")
	tab.Wait(".census-middle a", `name: "Ann"`)
}
