package lookup

import (
	"regexp"
	"slices"
	"testing"
)

// The filter on literals must never change what a regular expression matches.
func FuzzRegexpFilter(f *testing.F) {
	for _, seed := range [][2]string{
		{`foo|far`, "afar"}, {`a(bc)?d`, "ad"}, {`(ab){0,2}c`, "c"}, {`x|`, "y"}, {`(a|b+)c{2}`, "bcc"},
		{`(?i)kelvin`, "\u212aELVIN"}, {`(?i)É`, "é"}, {`(?i)Ab`, "aB"}, {`\x{fffd}`, "\xff"}, {`a.*b`, "ba"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, expr, text string) {
		matcher, err := Regexp(expr)
		if err != nil {
			return
		}
		if got, want := matcher.matches(&candidate{display: []byte(text)}), regexp.MustCompile(expr).MatchString(text); got != want {
			t.Errorf("%q on %q: got %t, want %t", expr, text, got, want)
		}
	})
}

func TestEveryRoleIsListed(t *testing.T) {
	for _, role := range rolesByKind {
		if role != "" && !slices.Contains(Roles(), role) {
			t.Errorf("Roles lacks %q", role)
		}
	}
}

func TestForeignFunctionNames(t *testing.T) {
	for display, want := range map[string]bool{
		"ns::f(int)":               true,
		"int ns::f<int>(int)":      true,
		"outer::ns::f(int)":        false,
		"ns::f<int>::member":       false,
		"ns::found(int)":           false,
		"g(int, ns::f(int)::type)": false,
	} {
		if got := namesForeignFunction(display, "ns::f"); got != want {
			t.Errorf("%s: got %t", display, got)
		}
	}
}
