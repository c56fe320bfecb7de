package web

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
)

// Trusted Types make every way of turning a string into markup or code throw.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// A guard keeps out other users of the machine, and other pages in the browser.
// It sets no cookie, as that would go to every port of 127.0.0.1.
type guard struct {
	hosts       []string
	token       string
	launchToken string
	launched    atomic.Bool
}

func newGuard(port int) *guard {
	return &guard{
		hosts: []string{fmt.Sprint("127.0.0.1:", port), fmt.Sprint("localhost:", port)},
		token: rand.Text(), launchToken: rand.Text(),
	}
}

func (g *guard) around(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")

		origin, token := r.Header.Get("Origin"), tokenOf(r)
		switch {
		case !slices.Contains(g.hosts, r.Host):
			http.Error(w, "bonnet answers only to 127.0.0.1 and localhost, on its own port.", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "bonnet does not answer other pages.", http.StatusForbidden)
		case same(token, g.token):
			next.ServeHTTP(w, r)
		case same(token, g.launchToken) && !g.launched.Swap(true):
			http.Redirect(w, r, "/?token="+g.token, http.StatusSeeOther)
		default:
			http.Error(w, "Open the whole address that bonnet printed, with its token.", http.StatusUnauthorized)
		}
	})
}

func tokenOf(r *http.Request) string {
	if rest, ok := strings.CutPrefix(r.URL.Path, assetRoot); ok {
		token, _, _ := strings.Cut(rest, "/")
		return token
	}
	return r.URL.Query().Get("token")
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
