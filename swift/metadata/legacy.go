package metadata

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// Legacy is what can be learnt of a program from Swift 1 to 4. Their runtime
// records changed with each release, so it comes from symbols, and from the
// reflection data that Swift 3 added.
type Legacy struct {
	Types        []*LegacyType // protocols too
	Conformances []*Conformance
}

// A LegacyType is a type or a protocol in such a program.
type LegacyType struct {
	Tree       *demangle.Node
	Descriptor memory.Address // 0 if no symbol gives it
	Superclass *demangle.Node
	Fields     []Field
	HasFields  bool // whether reflection data describes it
}

// Legacy returns what the image holds from before Swift 5, or nil if it has
// nothing or is from Swift 5 or later.
func (c *Catalog) Legacy() *Legacy { return c.legacy() }

func (c *Catalog) readLegacy() *Legacy {
	if len(c.Types)+len(c.Protocols)+len(c.Conformances) > 0 {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	l := legacyReader{
		Catalog: c, byPath: map[string]*LegacyType{}, byDescriptor: map[memory.Address]*demangle.Node{},
	}
	l.readSymbols()
	for _, name := range []string{"__swift3_fieldmd", "__swift4_fieldmd"} {
		l.readFieldDescriptors(section{name, strings.TrimLeft(name, "_")})
	}
	if len(l.found.Types)+len(l.found.Conformances) == 0 {
		return nil
	}
	return &l.found
}

type legacyReader struct {
	*Catalog
	found        Legacy
	byPath       map[string]*LegacyType
	byDescriptor map[memory.Address]*demangle.Node
	names        demangle.Demangler
}

func (l *legacyReader) typeNamed(tree *demangle.Node) *LegacyType {
	tree = Unbound(tree)
	path := Path(tree)
	t := l.byPath[path]
	if t == nil {
		t = &LegacyType{Tree: tree}
		l.byPath[path] = t
		if IsDeclaration(tree) {
			l.found.Types = append(l.found.Types, t)
		}
	}
	return t
}

func (l *legacyReader) readSymbols() {
	symbols, _ := l.image.Symbols() // the image reports its own damage
	for _, s := range symbols {
		if s.Code || !isLegacyRecord(s.Name) {
			continue
		}
		global, err := l.symbolParser.Parse(s.Name)
		if err != nil {
			continue
		}
		switch record := global.Child(0); record.Kind {
		case demangle.NominalTypeDescriptor, demangle.ProtocolDescriptor:
			t := l.typeNamed(record.Child(0))
			t.Descriptor, l.byDescriptor[s.Address] = s.Address, t.Tree
		case demangle.ProtocolWitnessTable, demangle.ProtocolConformanceDescriptor:
			l.addConformance(s.Address, record.Child(0))
		}
	}
}

// isLegacyRecord reports whether name may be that of a type's descriptor, or of
// the one record that each conformance had in its release.
func isLegacyRecord(name string) bool {
	ends := func(operator string) bool { return strings.HasSuffix(name, operator) }
	switch {
	case strings.HasPrefix(name, "$S"):
		return ends("Mn") || ends("Mp") || ends("Mc")
	case strings.HasPrefix(name, "_T0"):
		return ends("Mn") || ends("Mp") || ends("WP")
	}
	return strings.HasPrefix(name, "_TMn") || strings.HasPrefix(name, "_TMp") || strings.HasPrefix(name, "_TWP")
}

func (l *legacyReader) addConformance(addr memory.Address, tree *demangle.Node) {
	conformer, protocol := Unwrap(tree.Child(0)), Unwrap(tree.Child(1))
	if conformer != nil && conformer.Kind == demangle.DependentGenericType {
		// Its signature mixes the type's own requirements with any conditions.
		conformer = Unwrap(conformer.Child(1))
	}
	if conformer != nil && protocol != nil {
		l.found.Conformances = append(l.found.Conformances, &Conformance{
			Address: addr, Module: ModuleOf(tree.Child(2)),
			Type: Reference{Type: typeNode(conformer)}, Protocol: Reference{Type: typeNode(protocol)},
		})
	}
}

// FieldDescriptorKind. Those between the enums and the Objective-C class are protocols.
const (
	lastEnumDescriptor  = 3
	objcClassDescriptor = 7 // or a Swift class that descends from one
	numDescriptorKinds  = 8
)

func (l *legacyReader) readFieldDescriptors(s section) {
	start, end := s.bounds(l.image)
	// Swift 4 put the superclass where the kind and the record size had been.
	probe := l.at(start.Add(relativeSize))
	isSwift3 := probe.uint16() < numDescriptorKinds && probe.uint16() == fieldSize
	typeName := func(cur *cursor) *demangle.Node {
		if addr := cur.relative(); addr != 0 {
			return l.legacyType(addr, isSwift3)
		}
		return nil
	}
	for cur := l.at(start); cur.addr < end; {
		addr := cur.addr
		described := LegacyType{Tree: typeName(&cur)}
		if !isSwift3 {
			described.Superclass = typeName(&cur)
		}
		kind, size := cur.uint16(), int(cur.uint16())
		described.Fields = l.fieldRecords(&cur, size, typeName)
		if cur.err != nil {
			l.report(addr, "field descriptors, from here to the end of their section", cur.err)
			return
		}
		if described.Tree != nil && (kind <= lastEnumDescriptor ||
			kind == objcClassDescriptor && ModuleOf(described.Tree) != ForeignModule) {
			t := l.typeNamed(described.Tree)
			t.Superclass, t.Fields, t.HasFields = described.Superclass, described.Fields, true
			for i := range t.Fields {
				t.Fields[i].IsVar = true // these releases did not record "let"
			}
		}
	}
}

func (l *legacyReader) legacyType(addr memory.Address, isSwift3 bool) *demangle.Node {
	if tree := l.types[addr]; tree != nil {
		return tree
	}
	name, err := l.mangledName(addr)
	var tree *demangle.Node
	if err == nil && (isSwift3 || demangle.IsMangled(name)) {
		if isSwift3 {
			name = "_Tt" + name
		}
		if tree, err = l.names.Parse(name); err == nil {
			tree = typeNode(tree.Child(0))
			if tree.Child(0).Kind == demangle.TypeMangling {
				tree = tree.Child(0).Find(demangle.Type)
			}
		}
	} else if err == nil {
		tree, err = l.names.ParseType(name, func(ref demangle.SymbolicReference) (*demangle.Node, error) {
			return l.legacyContext(addr.Add(int64(ref.Position) + int64(ref.Offset)))
		})
	}
	if err != nil || tree == nil {
		tree = Unknown(fmt.Sprintf("the name %q, from before Swift 5", excerpt(name)))
	}
	l.types[addr] = tree
	return tree
}

// legacyContext names a descriptor of Swift 4.2. It starts as today's do, but its
// generic signature is elsewhere.
func (l *legacyReader) legacyContext(addr memory.Address) (*demangle.Node, error) {
	if tree := l.byDescriptor[addr]; tree != nil {
		return typeNode(tree), nil
	}
	var inner []*demangle.Node
	for range MaxNesting {
		cur := l.at(addr)
		kind, parent := Kind(cur.uint32()&contextKindMask), cur.indirectable()
		if addr = parent.Address; kind == KindAnonymous {
			continue
		}
		name := cur.text()
		switch {
		case cur.err != nil:
			return nil, cur.err
		case kind.IsNominal():
			inner = append(inner, node(kinds[kind].node, nil, identifier(name)))
		case kind == KindModule && inner != nil:
			tree := moduleNode(name)
			for _, declaration := range slices.Backward(inner) {
				declaration.Children[0], tree = tree, declaration
			}
			return typeNode(tree), nil
		default:
			return nil, errors.New("a type in an extension, without a symbol")
		}
	}
	return nil, errTooDeep
}
