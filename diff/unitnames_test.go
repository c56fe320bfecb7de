package diff

import "testing"

func TestWithoutVariant(t *testing.T) {
	for symbol, want := range map[string]string{
		"parse.cold.1":                   "parse",
		"__20-[Cart total]_block_invoke": "-[Cart total]",
		"-[Cart total].cold.2":           "-[Cart total]",
		"-[Cart .cxx_destruct]":          "-[Cart .cxx_destruct]",
		".Lhelper":                       ".Lhelper",
	} {
		if got := withoutVariant(symbol); got != want {
			t.Errorf("%s gives %s, want %s", symbol, got, want)
		}
	}
}
