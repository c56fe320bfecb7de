// Package source spells demangled trees as Swift source, the way a person would
// write them: "[String: any Shape]?", not "Swift.Optional<Swift.Dictionary<...>>".
//
// What it prints parses. A type that cannot be known is the placeholder "_",
// followed by a comment with the reason. [ParseType] goes the other way.
package source

import (
	"strconv"
	"strings"
	"sync"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// maxSteps bounds the nodes visited for one piece of text. Trees share their
// subtrees, so a short hostile name could otherwise print for ever.
const maxSteps = 100_000

// bytesPerStep makes long names count against maxSteps too.
const bytesPerStep = 16

// A Scope says where the text will stand, which decides how names are spelled.
// The zero Scope qualifies every name but the standard library's and C's.
type Scope struct {
	// Module is the module whose names need no qualifier.
	Module string

	// Declared counts the types and protocols of Module by their unqualified name.
	// A name keeps its qualifier if another declaration could shadow it.
	Declared map[string]int

	// Params names the outermost generic parameters, such as Self in a protocol.
	// Others are called A, B, ... and then A1, B1, ... as swift-demangle calls them.
	Params []string

	// Generics are the generic parameters in scope, where they are known.
	Generics []metadata.Param

	// Opaque holds the constraint of each "some" in a declaration's result.
	Opaque []string
}

// Type returns the type n as source.
func (s *Scope) Type(n *demangle.Node) string {
	p := s.printer()
	defer p.release()
	p.typ(n)
	return p.text()
}

// Unknown returns why a part of the type n cannot be known, or "" if all can.
func Unknown(n *demangle.Node) string {
	p := new(Scope).printer()
	defer p.release()
	p.typ(n)
	return p.unknown
}

type printer struct {
	Scope
	out      []byte
	steps    int
	depth    int
	unknown  string // the reason for the first unknown part
	ownCount uint64 // of the generic parameters that the function being written adds
	maxLevel uint64 // the greatest depth of a generic parameter so far

	countingPack *demangle.Node // of the pack expansion being written
}

var printers = sync.Pool{New: func() any { return new(printer) }}

func (s *Scope) printer() *printer {
	p := printers.Get().(*printer)
	*p = printer{Scope: *s, out: p.out[:0]}
	return p
}

func (p *printer) release() { printers.Put(p) }

const tooLarge = "too large to show"

func (p *printer) text() string {
	if p.steps > maxSteps {
		return placeholder(tooLarge)
	}
	return string(p.out)
}

func (p *printer) write(s string) {
	p.steps += len(s) / bytesPerStep
	if p.steps <= maxSteps {
		p.out = append(p.out, s...)
	}
}

// enter accounts for a visit to one node. If it reports true, leave must follow.
func (p *printer) enter() bool {
	if p.steps++; p.steps > maxSteps || p.depth >= demangle.MaxDepth {
		p.steps, p.unknown = maxSteps+1, tooLarge
		return false
	}
	p.depth++
	return true
}

func (p *printer) leave() { p.depth-- }

func (p *printer) list(nodes []*demangle.Node, separator string, each func(*demangle.Node)) {
	for i, n := range nodes {
		if i > 0 {
			p.write(separator)
		}
		each(n)
	}
}

func (p *printer) missing(reason string) {
	if p.unknown == "" {
		p.unknown = reason
	}
	p.write(placeholder(reason))
}

func placeholder(reason string) string { return "_ " + comment("unknown: "+reason) }

// comment returns text as a block comment that it cannot break out of.
func comment(text string) string {
	return "/* " + strings.ReplaceAll(strings.ReplaceAll(text, "*/", "* /"), "/*", "/ *") + " */"
}

func (p *printer) param(depth, index uint64) {
	p.maxLevel = max(p.maxLevel, depth)
	if depth == 0 && index < uint64(len(p.Params)) {
		p.write(p.Params[index])
		return
	}
	for {
		p.out = append(p.out, byte('A'+index%26))
		if index /= 26; index == 0 {
			break
		}
	}
	if depth > 0 {
		p.out = strconv.AppendUint(p.out, depth, 10)
	}
}

// declaration writes the name of a type or protocol, after its context.
func (p *printer) declaration(n *demangle.Node) {
	name, _ := Name(n.Child(1))
	context := metadata.Unwrap(n.Child(0))
	if context.Kind == demangle.Extension {
		context = metadata.Unwrap(context.Child(1))
	}
	switch {
	case context == nil:
	case context.Kind == demangle.Module:
		if p.needsModule(context.Text, name) {
			p.write(Identifier(context.Text))
			p.write(".")
		}
	case metadata.IsDeclaration(context) || metadata.IsBound(context) && context.Kind != demangle.BoundGenericFunction:
		p.nominal(context)
		p.write(".")
	} // a type in a function goes by its own name alone
	p.write(TypeIdentifier(name))
}

func (p *printer) needsModule(module, name string) bool {
	switch module {
	case p.Module:
		return p.Declared[name] > 1 || p.mayBeParam(name)
	case "Swift", metadata.ForeignModule, "__C_Synthesized":
		return p.Declared[name] > 0
	}
	return true
}

// mayBeParam reports whether a generic parameter in scope could be called name.
func (p *printer) mayBeParam(name string) bool {
	return name != "" && uint64(name[0]-'A') < min(uint64(len(p.Generics))+p.ownCount, 26) && strings.Trim(name[1:], "0123456789") == ""
}

// nominal writes a declaration with its generic arguments, if any, and no sugar.
func (p *printer) nominal(n *demangle.Node) {
	if !p.enter() {
		return
	}
	defer p.leave()
	switch n = metadata.Unwrap(n); {
	case metadata.IsBound(n):
		p.nominal(n.Child(0))
		p.write("<")
		p.list(n.Child(1).Children, ", ", p.typ)
		p.write(">")
	case metadata.IsDeclaration(n):
		p.declaration(n)
	default:
		p.typ(n)
	}
}
