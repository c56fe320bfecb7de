package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/demangle"
)

// A unitName is the same in every build of a unit.
type unitName struct {
	declaration    string
	specialisation string // The generic arguments, as in "Swift.Int"; "" if it is not specialised.
}

const (
	unnamedFunctions = "(unnamed functions)"
	topLevelCode     = "main"
)

var unnamedUnit = unitName{declaration: unnamedFunctions}

func (n unitName) compare(other unitName) int {
	return cmp.Or(cmp.Compare(n.declaration, other.declaration), cmp.Compare(n.specialisation, other.specialisation))
}

func (n unitName) String() string {
	if n.specialisation == "" {
		return n.declaration
	}
	return n.declaration + ", specialised for <" + n.specialisation + ">"
}

// A namer holds the memory that one goroutine reuses for names.
type namer struct {
	demangler demangle.Demangler
	speller   program.Speller
	text      []byte
}

// unitOf returns the unit that a symbol's code belongs to, and a Swift symbol's
// tree, which is valid until the next call.
func (n *namer) unitOf(symbol program.Symbol) (name unitName, tree *demangle.Node) {
	if tree = symbol.Tree; tree == nil && demangle.IsMangled(symbol.Name) {
		n.demangler.Reset()
		tree, _ = n.demangler.Parse(symbol.Name) // One that does not parse goes by its spelling.
	}
	if tree == nil {
		symbol.Name = withoutVariant(symbol.Name)
		n.text, _ = n.speller.Append(n.text[:0], symbol)
		// GHC moves a function's body into a worker, whose name it starts with $w.
		return unitName{declaration: strings.Replace(string(n.text), ".$w", ".", 1)}, nil
	}
	declaration, specialisation := declarationOf(tree)
	if declaration.Kind == demangle.Module {
		return unitName{declaration: topLevelCode}, tree
	}
	name.declaration = n.spell(declaration)
	if specialisation != nil {
		var arguments []string
		for _, child := range specialisation.Children {
			if child.Kind == demangle.GenericSpecializationParam {
				arguments = append(arguments, n.spell(child.Child(0)))
			}
		}
		name.specialisation = strings.Join(arguments, ", ")
	}
	return name, tree
}

func (n *namer) spell(tree *demangle.Node) string {
	var err error
	if n.text, err = (demangle.Options{}).Append(n.text[:0], tree); err != nil {
		return unnamedFunctions
	}
	return stableName(string(n.text))
}

// declarationOf returns the outermost function, or else the module, whose source a
// symbol's code comes from, and the generic specialisation that it is part of.
func declarationOf(tree *demangle.Node) (declaration, specialisation *demangle.Node) {
	declaration = tree
	for range demangle.MaxDepth {
		var next *demangle.Node
		switch declaration.Kind {
		case demangle.Global, demangle.PartialApplyForwarder, demangle.PartialApplyObjCForwarder:
			for _, child := range declaration.Children {
				switch child.Kind {
				case demangle.GenericSpecialization, demangle.GenericSpecializationNotReAbstracted,
					demangle.GenericSpecializationPrespecialized, demangle.GenericSpecializationInResilienceDomain:
					specialisation = child
				case demangle.Suffix:
				default: // Attributes come before the subject.
					next = child
				}
			}
		case demangle.ExplicitClosure, demangle.ImplicitClosure:
			next = declaration.Child(0)
		case demangle.Function:
			if declaration.Find(demangle.LocalDeclName) != nil {
				next = declaration.Child(0)
			}
		}
		if next == nil {
			break
		}
		declaration = next
	}
	return declaration, specialisation
}

// bareName returns a key for a symbol's declaration that leaves out its signature.
func bareName(tree *demangle.Node) string {
	declaration, _ := declarationOf(tree)
	owner := names.OwnerOf(declaration)
	parts := []string{owner.Module + "."}
	if owner.Type != nil {
		parts = append(parts, stableName(owner.Type.String()))
	}
	for n := declaration; n != nil && n != owner.Type && len(parts) < demangle.MaxDepth; n = n.Child(0) {
		parts = append(parts, n.Kind.String())
		switch name := n.Child(1); {
		case name == nil:
		case name.Kind == demangle.PrivateDeclName && name.Child(1) != nil:
			parts = append(parts, name.Child(1).Text)
		case name.Text != "":
			parts = append(parts, name.Text)
		case n.Kind == demangle.ProtocolWitness: // Only its requirement and its protocol tell it from the type's others.
			return stableName(declaration.String())
		}
	}
	if owner.Module == "" { // A thunk between two signatures has nothing else.
		return stableName(declaration.String())
	}
	return strings.Join(parts, " ")
}

// isGeneric reports whether a symbol mentions a generic parameter, or extends a protocol.
func isGeneric(tree *demangle.Node) bool {
	budget := 4096 // Nodes are shared, so a walk could otherwise be exponential.
	var visit func(*demangle.Node) bool
	visit = func(n *demangle.Node) bool {
		if budget--; budget < 0 || n == nil {
			return false
		}
		return n.Kind == demangle.DependentGenericParamType ||
			n.Kind == demangle.Extension && n.Find(demangle.Protocol) != nil || slices.ContainsFunc(n.Children, visit)
	}
	return visit(tree)
}

// withoutVariant turns the symbol of a block, or of a part or copy of a C function
// such as "parse.cold.1", into that of the function.
func withoutVariant(symbol string) string {
	if outer, _, isBlock := strings.Cut(symbol, "_block_invoke"); isBlock {
		symbol = strings.TrimLeft(strings.TrimPrefix(outer, "__"), "0123456789")
	}
	method := strings.LastIndexByte(symbol, ']') + 1 // A selector may hold a dot, as .cxx_destruct does.
	if dot := strings.IndexByte(symbol[method:], '.'); dot >= 0 && method+dot > 0 && names.LanguageOf(symbol) != names.Rust {
		return symbol[:method+dot]
	}
	return symbol
}
