package names

import (
	"strings"

	"github.com/bonnet/bonnet/ghc/zcode"
)

// ParseHaskell takes apart a name that is known to come from a Haskell program. Unlike
// the rest of this package, it accepts one that could also be C's, such as Lib_go_info.
func ParseHaskell(name string) (zcode.Symbol, bool) {
	return zcode.Parse(strings.TrimPrefix(name, "_"))
}

// AppendHaskell is [AppendForeign] for the names that [ParseHaskell] accepts.
func AppendHaskell(dst []byte, name string) (out []byte, ok bool) {
	symbol, ok := ParseHaskell(name)
	if !ok {
		return dst, false
	}
	return symbol.Append(dst), true
}

func isHaskell(name string) bool {
	symbol, ok := zcode.Parse(name)
	return ok && symbol.Certain()
}
