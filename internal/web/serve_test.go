package web_test

import (
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv/browser"
	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/internal/web"
)

// serve runs a server for the length of the test.
func serve(t testing.TB, subject web.Subject) *web.Server {
	t.Helper()
	server, err := web.Listen(subject, 0)
	if err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- server.Serve(t.Context()) }()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	return server
}

func serveFile(t testing.TB, path string) *web.Server {
	t.Helper()
	return serve(t, web.Subject{Name: filepath.Base(path), Program: opened.Program(t, path)})
}

// apiURL returns an endpoint's address, to which parameters can be added after "&".
func apiURL(server *web.Server, endpoint string) string {
	return strings.Replace(server.URL(), "/?", "/api/"+endpoint+"?", 1)
}

// ask makes one request of a server's address, after change has had its way with it.
func ask(t *testing.T, address string, change func(*http.Request)) (*http.Response, string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	if err != nil {
		t.Fatal(err)
	}
	if change != nil {
		change(request)
	}
	response, err := new(http.Transport).RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response, string(body)
}

// typeInto types keys into an element, in place of any text that it has.
func typeInto(tab *browser.Tab, selector, keys string) {
	tab.Wait(selector, "")
	browser.Eval[bool](tab, `{ const e = document.querySelector(%q); e.focus(); e.select?.(); true }`, selector)
	tab.Press(keys)
}

// wantNoImage checks that text which reads as markup stayed text.
func wantNoImage(t *testing.T, tab *browser.Tab) {
	t.Helper()
	if n := browser.Eval[int](tab, `document.querySelectorAll("main img").length`); n != 0 {
		t.Errorf("text made %d images", n)
	}
}
