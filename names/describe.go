package names

import (
	"strings"

	"github.com/bonnet/bonnet/ghc/zcode"
	"github.com/bonnet/bonnet/swift/demangle"
)

// A Report says what some names mean.
type Report struct {
	Names []Description `json:"names"`
}

// A Description says what one name means.
type Description struct {
	Name     string           `json:"name"`
	Language *string          `json:"language"`
	Display  *string          `json:"display"`
	Package  string           `json:"package,omitempty"` // A Haskell name's unit id.
	Problem  string           `json:"problem,omitempty"` // Why Display or Pieces is missing.
	Pieces   []demangle.Piece `json:"pieces,omitzero"`   // Only if they were asked for.
}

// A Describer reads names that a person gave. The zero value knows every language.
type Describer struct {
	Options   demangle.Options // How Swift names are printed.
	Explain   bool             // Take each name apart.
	SwiftOnly bool             // Leave other languages' names as they are.

	// ExpectHaskell accepts a Haskell name that could as well be C's.
	ExpectHaskell bool
}

// Restore undoes what shells and linkers do to a name, as swift-demangle does.
func (d Describer) Restore(name string) string {
	switch _, isHaskell := d.haskell(name); {
	case isHaskell:
	case strings.HasPrefix(name, "s"), strings.HasPrefix(name, "S"):
		return "$" + name
	case strings.HasPrefix(name, "__"):
		return name[1:]
	}
	return name
}

// Foreign demangles a restored name that is Haskell's, C++'s or Rust's.
func (d Describer) Foreign(name string) ([]byte, bool) {
	if d.SwiftOnly {
		return nil, false
	}
	if symbol, ok := d.haskell(name); ok {
		return symbol.Append(nil), true
	}
	if strings.HasPrefix(name, "__Z") { // a block's name, less the underscore that Restore took
		name = "_" + name
	}
	return AppendForeign(nil, name)
}

func (d Describer) haskell(name string) (zcode.Symbol, bool) {
	symbol, ok := ParseHaskell(name)
	return symbol, ok && !d.SwiftOnly && (d.ExpectHaskell || symbol.Certain())
}

// Report describes each of some restored names.
func (d Describer) Report(names []string) *Report {
	r := &Report{Names: make([]Description, len(names))}
	var swift demangle.Demangler
	for i, name := range names {
		swift.Reset()
		r.Names[i] = d.describe(name, &swift)
	}
	return r
}

// Describe says what a restored name means.
func (d Describer) Describe(name string) Description {
	return d.describe(name, new(demangle.Demangler))
}

func (d Describer) describe(name string, swift *demangle.Demangler) Description {
	described := Description{Name: name}
	if d.Explain {
		described.Pieces = []demangle.Piece{}
	}
	if symbol, ok := d.haskell(name); ok {
		described.Language, described.Display, described.Package = new(Haskell.String()), new(symbol.String()), symbol.Package()
		if d.Explain {
			for _, piece := range symbol.Explain() {
				piece.Offset += len(name) - len(strings.TrimPrefix(name, "_")) // Mach-O's underscore
				described.Pieces = append(described.Pieces, demangle.Piece(piece))
			}
		}
		return described
	}
	if text, ok := d.Foreign(name); ok {
		described.Language, described.Display = new(LanguageOf(name).String()), new(string(text))
		if d.Explain {
			described.Problem = "only Swift and Haskell names can be taken apart"
		}
		return described
	}
	var text []byte
	tree, err := swift.Parse(name)
	if err == nil {
		text, err = d.Options.Append(nil, tree)
	}
	if err == nil {
		described.Language, described.Display = new(Swift.String()), new(string(text))
		if d.Explain {
			described.Pieces, err = demangle.Explain(name, d.Options)
		}
	}
	if err != nil {
		described.Problem = err.Error()
	}
	return described
}
