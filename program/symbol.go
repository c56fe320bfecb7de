package program

import (
	"github.com/bonnet/bonnet/ghc/zcode"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/swift/demangle"
)

// A Symbol is one of the image's own, or one recovered from its metadata. The
// second kind, if it is Swift's, has a Tree in place of a mangled Name.
type Symbol struct {
	image.Symbol
	Tree *demangle.Node

	recovered bool // It has a Name, though the image does not.
	inHaskell bool // GHC built the image.
}

// Own returns one of the image's own symbols as the program reads it.
func (p *Program) Own(s image.Symbol) Symbol { return Symbol{Symbol: s, inHaskell: p.Haskell() != nil} }

// Haskell takes the symbol's name apart, if that is Haskell's.
func (s Symbol) Haskell() (zcode.Symbol, bool) {
	parsed, ok := zcode.Parse(s.Name)
	return parsed, ok && (s.inHaskell || parsed.Certain())
}

// Recovered reports whether the symbol was lost, and the metadata gave it back.
func (s Symbol) Recovered() bool { return s.Tree != nil || s.recovered }

// String returns the demangled name. For many symbols, use a [Speller].
func (s Symbol) String() string {
	text, _ := new(Speller).Append(nil, s)
	return string(text)
}

// A Speller demangles symbols one after another, in memory that it reuses. The
// zero value is ready to use. It must not be used by two goroutines at once.
type Speller struct{ swift demangle.Demangler }

// Append appends the symbol's demangled name to dst, or its plain name if it is
// not mangled. A Swift name also yields its tree, valid until the next call.
func (sp *Speller) Append(dst []byte, s Symbol) ([]byte, *demangle.Node) {
	tree := s.Tree
	if tree == nil && demangle.IsMangled(s.Name) {
		sp.swift.Reset()
		tree, _ = sp.swift.Parse(s.Name) // A name that does not parse is shown as it is.
	}
	if tree != nil {
		if out, err := (demangle.Options{}).Append(dst, tree); err == nil && len(out) > len(dst) {
			return out, tree
		}
	}
	if s.Tree != nil {
		return append(dst, s.Tree.String()...), nil // This says why it does not print.
	}
	if parsed, ok := s.Haskell(); ok {
		return parsed.Append(dst), nil
	}
	if out, ok := names.AppendForeign(dst, s.Name); ok {
		return out, nil
	}
	return append(dst, s.Name...), nil
}
