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

func TestProseSetsAsCodeAllButPlainWords(t *testing.T) {
	for text, want := range map[string]string{
		"the file grew by 24 bytes (2.50%); the limit is 1%":    "the file grew by 24 bytes (2.50%); the limit is 1%",
		"alloc 0 → 1; allocates a box for [A : B], 56 bytes":    "alloc 0 → 1; allocates a box for `[A : B]`, 56 bytes",
		"changed from `var a: Int` to `var a: Any`":             "changed from `var a: Int` to `var a: Any`",
		"moved @team :smile: www.a.org #1 GH-1 from <b>|\x1b a": "moved `@team :smile: www.a.org #1 GH-1` from `<b>\\|" + Escape("\x1b") + "` a",
		"lost `a` @team `*b*":                                   "lost `a` `@team` `*b*`",
	} {
		if got := prose(text, codeCell); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}
