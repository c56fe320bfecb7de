package render

import "testing"

func TestCodeCellKeepsTextInside(t *testing.T) {
	for text, want := range map[string]string{
		"@team <b>*x*</b> [a](b) #1": "`@team <b>*x*</b> [a](b) #1`",
		"a || b":                     "`a \\|\\| b`",
		`a\|b`:                       "`a\\\\\\|b`",
		"`x` and ``":                 "``` `x` and `` ```",
		"a\n# b":                     "`" + Escape("a\n# b") + "`",
	} {
		if got := codeCell(text); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}
