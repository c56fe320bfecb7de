package metadata

import (
	"errors"
	"fmt"
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// namedContext returns the context at addr, with at least its name, parent and
// generic parameters.
func (r *Reader) namedContext(addr memory.Address) (*Context, error) {
	c := r.contexts[addr]
	if c == nil {
		if err := r.enter(); err != nil {
			return nil, err
		}
		c = &Context{Address: addr}
		r.contexts[addr] = c
		outer := r.ledger.open(addr, ForRuntime)
		if c.err = r.nameContext(c); c.err == nil {
			r.ledger.identify(Subject{Context: c})
		}
		r.ledger.resume(outer)
		c.state = named
		r.leave()
	}
	switch {
	case c.state == naming:
		return nil, errTooDeep
	case c.err != nil:
		return nil, c.err
	}
	return c, nil
}

func (r *Reader) nameContext(c *Context) error {
	cur := r.at(c.Address)
	c.flags = cur.uint32()
	c.Kind = Kind(c.flags & contextKindMask)
	parent := cur.indirectable()
	switch {
	case cur.err != nil:
		return cur.err
	case !c.Kind.isKnown():
		return fmt.Errorf("unknown %s", c.Kind)
	case c.Kind == KindModule:
		c.Name = cur.text()
		c.Tree = moduleNode(c.Name)
		c.body, c.pathLength = cur.addr, len(c.Name)
		return cur.err
	}
	var err error
	if c.Parent, err = r.parentContext(parent); err != nil {
		if _, ok := errors.AsType[parentError](err); ok {
			return err // as it is, or it would grow with each link of a chain
		}
		return parentError{err}
	}
	if c.depth = c.Parent.depth + 1; c.depth > MaxNesting {
		return errTooDeep
	}
	if err := r.spend(c.Parent.pathLength); err != nil {
		return err
	}

	switch c.Kind {
	case KindExtension:
		c.Extended = cur.requiredType()
	case KindAnonymous, KindOpaqueType:
		c.Tree = c.Parent.Tree
	default:
		r.nameDeclaration(c, &cur)
	}
	c.body, c.pathLength = cur.addr, c.Parent.pathLength+len(c.Name)
	if c.flags&contextIsGeneric != 0 {
		cur.skip(fixedFieldsSize(c.Kind))
		r.readGenericParams(c, &cur)
	}
	if c.Kind == KindExtension {
		c.Tree = node(demangle.Extension, c.Parent.Tree, c.extendedDeclaration())
	}
	return cur.err
}

// A parentError says why a context's parent, or one further out, cannot be read.
type parentError struct{ cause error }

func (e parentError) Error() string { return "its parent: " + e.cause.Error() }
func (e parentError) Unwrap() error { return e.cause }

// parentContext follows a parent pointer. One into another image gives a
// stand-in for the context there, of which the name alone is known.
func (r *Reader) parentContext(p memory.Pointer) (*Context, error) {
	if p.IsNil() {
		return nil, errNull
	}
	if !p.IsImport() {
		return r.namedContext(p.Address)
	}
	tree, err := r.importedDeclaration(p.Symbol)
	if err != nil {
		return nil, err
	}
	module := &Context{Kind: KindModule, Name: ModuleOf(tree), state: whole}
	module.Tree = moduleNode(module.Name)
	return &Context{Kind: KindExtension, Parent: module, Extended: typeNode(tree), Tree: tree, state: whole}, nil
}

// nameDeclaration reads the name of a type or a protocol.
func (r *Reader) nameDeclaration(c *Context, cur *cursor) {
	addr := cur.relative()
	if c.Name = cur.textAt(addr); c.Name == "" {
		cur.fail(fmt.Errorf("the %s has no name", c.Kind))
	}
	name := &demangle.Node{Kind: demangle.Identifier, Text: c.Name, Index: uint64(c.Address)}
	c.Tree = node(kinds[c.Kind].node, c.Parent.Tree, name)
	if c.Kind.IsNominal() && c.kindFlags()&typeHasImportInfo != 0 {
		readImportInfo(c, cur, addr)
	}
}

// readImportInfo respells a type imported from C, whose name is at addr. More
// strings follow that name, each tagged by its first byte (TypeIdentity.h).
func readImportInfo(c *Context, cur *cursor, addr memory.Address) {
	const abiName, namespace, relatedEntity, typedef = "N", "S", "R", "t"
	const maxStrings = 4 // one for each tag, and the empty one that ends them
	name := c.Tree.Children[1]
	for info, i := c.Name, 0; info != "" && i < maxStrings; i++ {
		addr = addr.Add(int64(len(info)) + 1)
		info = cur.textAt(addr)
		if text, ok := strings.CutPrefix(info, abiName); ok {
			name.Text = text
		} else if text, ok := strings.CutPrefix(info, relatedEntity); ok {
			c.Tree.Children[1] = node(demangle.RelatedEntityDeclName, identifier(text), name)
			c.Tree.Children[1].Index = name.Index
		} else if info == namespace+typedef {
			c.Tree.Kind = demangle.TypeAlias
		}
	}
	if c.Tree.Kind == demangle.Enum {
		c.Tree.Kind = demangle.Structure // C's tag types are all mangled so
	}
}

// extendedDeclaration returns the type or protocol that an extension extends.
func (c *Context) extendedDeclaration() *demangle.Node {
	extended := Unwrap(c.Extended)
	if extended.Kind != demangle.DependentGenericParamType {
		return Unbound(extended)
	}
	// An extension of a protocol extends Self, whose first requirement is that protocol.
	if c.selfProtocol != nil {
		return c.selfProtocol
	}
	return extended
}

// wholeContext returns the context at addr with all of its contents. Damage in
// those is reported, and leaves the rest standing.
func (r *Reader) wholeContext(addr memory.Address) (*Context, error) {
	c, err := r.namedContext(addr)
	if err != nil {
		return nil, err
	}
	for scope := c; scope != nil && scope.state != whole; scope = scope.Parent {
		scope.state = whole
		before := r.allowance
		if err := r.readContents(scope); err != nil {
			r.report(scope.Address, scope.Kind.String()+" "+scope.String(), err)
		}
		scope.spent = int(before - r.allowance)
	}
	return c, nil
}

func (r *Reader) readContents(c *Context) error {
	outer := r.reading
	r.reading = c
	defer func() { r.reading = outer }()
	defer r.ledger.resume(r.ledger.open(c.Address, ForRuntime))
	cur := r.at(c.body)
	switch {
	case c.Kind.IsNominal():
		r.readNominal(c, &cur)
	case c.Kind == KindProtocol:
		r.readProtocol(c, &cur)
	case c.Kind == KindOpaqueType:
		r.readRequirements(c, &cur)
		r.readUnderlying(c, &cur)
	case c.Kind != KindModule:
		r.readRequirements(c, &cur)
	}
	if c.Kind == KindAnonymous && c.kindFlags()&anonymousHasName != 0 {
		cur.skip(relativeSize)
	}
	cur.noteSince(c.Address)
	return cur.err
}

func (r *Reader) readUnderlying(c *Context, cur *cursor) {
	// The types come first. The entries after them are their conformances.
	listed := cur.count(uint32(c.kindFlags()), relativeSize)
	for range min(listed, len(c.Params)-len(c.Parent.Params)) {
		c.Underlying = append(c.Underlying, cur.requiredType())
	}
	cur.skip((listed - len(c.Underlying)) * relativeSize)
}
