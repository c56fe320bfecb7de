package render

import (
	"strings"
	"testing"
)

func TestFileNamesStayInTheirFolder(t *testing.T) {
	taken := fileNames{}
	for _, test := range [][2]string{
		{"Cart", "M/Cart.swift"},
		{"cart", "M/cart~2.swift"},
		{"../../etc/passwd", "M/_.._.._etc_passwd.swift"},
		{"-rf *", "M/_rf__.swift"},
		{"nul.Inner", "M/_nul.Inner.swift"},
		{"👍é", "M/👍é.swift"},
		{strings.Repeat("é", 200), "M/" + strings.Repeat("é", 80) + ".swift"},
	} {
		if got := taken.claim("M", test[0], ".swift"); got != test[1] {
			t.Errorf("%q is written to %q, want %q", test[0], got, test[1])
		}
	}
}
