package web_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
)

func TestOnlyTheTokenOpensAnything(t *testing.T) {
	address := serveFile(t, "../../examples/shop").URL()
	if !regexp.MustCompile(`^http://127\.0\.0\.1:\d+/\?token=\w{26}$`).MatchString(address) {
		t.Fatalf("the address is %s", address)
	}
	_, token, _ := strings.Cut(address, "token=")
	at := func(path, query string) func(*http.Request) {
		return func(r *http.Request) { r.URL.Path, r.URL.RawQuery = path, query }
	}
	for name, c := range map[string]struct {
		change func(*http.Request)
		want   int
	}{
		"page":             {nil, http.StatusOK},
		"report":           {at("/api/info", "token="+token), http.StatusOK},
		"script":           {at("/assets/"+token+"/main.js", ""), http.StatusOK},
		"own origin":       {func(r *http.Request) { r.Header.Set("Origin", "http://"+r.Host) }, http.StatusOK},
		"localhost":        {func(r *http.Request) { r.Host = "localhost:" + r.URL.Port() }, http.StatusOK},
		"bare page":        {at("/", ""), http.StatusUnauthorized},
		"bare report":      {at("/api/info", ""), http.StatusUnauthorized},
		"bare script":      {at("/assets//main.js", ""), http.StatusUnauthorized},
		"part of a token":  {at("/api/info", "token="+token[1:]), http.StatusUnauthorized},
		"another host":     {func(r *http.Request) { r.Host = "example.com:" + r.URL.Port() }, http.StatusForbidden},
		"another origin":   {func(r *http.Request) { r.Header.Set("Origin", "http://example.com") }, http.StatusForbidden},
		"a sandboxed page": {func(r *http.Request) { r.Header.Set("Origin", "null") }, http.StatusForbidden},
		"a write":          {func(r *http.Request) { r.Method = http.MethodPost }, http.StatusMethodNotAllowed},
		"a source file":    {at("/assets/"+token+"/guard.go", ""), http.StatusNotFound},
		"a file's heap":    {at("/api/heap/census", "token="+token), http.StatusNotFound},
		"a negative page":  {at("/api/info", "offset=-1&token="+token), http.StatusBadRequest},
	} {
		response, body := ask(t, address, c.change)
		if response.StatusCode != c.want {
			t.Errorf("%s: status %d, want %d", name, response.StatusCode, c.want)
		}
		if !strings.Contains(response.Header.Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s: there is no strict policy", name)
		}
		if c.want != http.StatusOK && strings.Contains(body, token) {
			t.Errorf("%s: the refusal holds the token", name)
		}
	}
}

func TestLaunchAddressWorksOnce(t *testing.T) {
	server := serveFile(t, "../../examples/shop")
	first, _ := ask(t, server.LaunchURL(), nil)
	if next := first.Header.Get("Location"); next == "" || !strings.HasSuffix(server.URL(), next) {
		t.Errorf("it leads to %q", next)
	}
	if again, _ := ask(t, server.LaunchURL(), nil); again.StatusCode != http.StatusUnauthorized {
		t.Errorf("the second use has status %d", again.StatusCode)
	}
}

func TestPagesMakeUpTheWholeList(t *testing.T) {
	address := apiURL(serveFile(t, "../../examples/shop"), "cost")
	names := func(paging url.Values) (total string, names []string) {
		response, body := ask(t, address+"&"+paging.Encode(), nil)
		var report struct{ Functions []struct{ Display string } }
		if err := json.Unmarshal([]byte(body), &report); err != nil {
			t.Fatal(err, body)
		}
		for _, f := range report.Functions {
			names = append(names, f.Display)
		}
		return response.Header.Get("X-Total-Count"), names
	}
	total, whole := names(url.Values{"limit": {"0"}})
	totalAgain, first := names(url.Values{"limit": {"2"}})
	_, rest := names(url.Values{"offset": {"2"}})
	if len(first) != 2 || total != totalAgain || strings.Join(append(first, rest...), "\n") != strings.Join(whole, "\n") {
		t.Errorf("%s rows: %q\nin pages, %s rows: %q and %q", total, whole, totalAgain, first, rest)
	}
}
