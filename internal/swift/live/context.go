package live

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
)

// captures is a CaptureDescriptor (RemoteInspection/Records.h). A context holds its
// header, a word for each binding, and then the captures.
type captures struct {
	types    []*demangle.Node
	bindings int
	sources  []typeSource
	missing  bool // the program was built without reflection metadata
}

// A typeSource says where a context keeps the type that a generic parameter stands for.
type typeSource struct {
	param *demangle.Node
	path  string // encoded as in RemoteInspection/MetadataSource.h
}

type contextKey struct {
	t         *Type
	arguments string
}

func (rt *Runtime) cached(key contextKey, compute func() *layout.Layout) *layout.Layout {
	l, ok := rt.contexts.Load(key)
	if !ok {
		l, _ = rt.contexts.LoadOrStore(key, compute())
	}
	return l.(*layout.Layout)
}

// context reads a TargetHeapLocalVariableMetadata.
func (d *decoder) context(t *Type, r *record) bool {
	const (
		descriptorOffset                             = 16
		sourcesOffset, bindingsOffset, recordsOffset = 4, 8, 12
		maxCaptures                                  = 1 << 12
	)
	descriptor := d.record(r.pointer(descriptorOffset))
	m := d.ModuleAt(t.Metadata)
	if t.captures = (&captures{missing: descriptor.addr == 0}); m == nil || t.captures.missing {
		return m != nil
	}
	section := m.Image.SectionAt(descriptor.addr - m.Bias)
	count, sources, bindings := descriptor.uint32(0), descriptor.uint32(sourcesOffset), descriptor.uint32(bindingsOffset)
	if section == nil || section.Name != "swift5_capture" || max(count, sources, bindings) > maxCaptures {
		return false
	}
	offset := int64(recordsOffset)
	next := func() memory.Address {
		offset += 4
		return descriptor.relative(offset - 4)
	}
	for range count {
		t.captures.types = append(t.captures.types, m.Swift().Type(next()-m.Bias))
	}
	for range sources {
		param := m.Swift().Type(next() - m.Bias)
		path, _ := memory.CString(m.Image, next()-m.Bias) // without it, the parameter stays unknown
		t.captures.sources = append(t.captures.sources, typeSource{metadata.Unwrap(param), path})
	}
	t.captures.bindings = int(bindings)
	return descriptor.err == nil
}

func (c *captures) describe() string {
	if len(c.types) == 0 {
		return "(closure context)"
	}
	names := make([]string, len(c.types))
	for i, t := range c.types {
		names[i] = asInSource(t).String()
	}
	return "(captures: " + strings.Join(names, ", ") + ")"
}

// layOutContext lays out a context in which each source's parameter has a type, or nil.
func (rt *Runtime) layOutContext(c *captures, found []*Type) *layout.Layout {
	var elements []*demangle.Node
	for i := range c.bindings {
		elements = append(elements, element(fmt.Sprintf("(generic argument %d)", i), builtin("RawPointer")))
	}
	for i, captured := range c.types {
		captured = metadata.Rewrite(captured, func(n *demangle.Node) *demangle.Node {
			if representation := n.Find(demangle.MetatypeRepresentation); representation != nil && representation.Text == "@thin" {
				return node(demangle.Tuple) // it takes no room
			}
			for j, t := range found {
				if param := c.sources[j].param; t != nil && n.Kind == param.Kind && n.String() == param.String() {
					return metadata.Unwrap(t.Tree)
				}
			}
			return n
		})
		elements = append(elements, element(strconv.Itoa(i), captured))
	}
	l := rt.objectOf(elements...)
	if c.missing {
		l.Partial, l.Retains = "the file does not describe its captures", -1
	}
	return l
}

func (t *Type) contextAt(addr memory.Address) *layout.Layout {
	found := make([]*Type, len(t.captures.sources))
	var key []byte
	for i, source := range t.captures.sources {
		if argument, _ := t.follow(addr, source.path); argument != nil && argument.Tree != nil {
			found[i], key = argument, strconv.AppendUint(key, uint64(argument.Metadata), 16)
		}
		key = append(key, ' ')
	}
	return t.rt.cached(contextKey{t, string(key)}, func() *layout.Layout { return t.rt.layOutContext(t.captures, found) })
}

// follow returns the type that a source's path leads to in the context at addr, or nil.
func (t *Type) follow(addr memory.Address, path string) (found *Type, rest string) {
	const binding, reference, metatype, argument = 'B', 'R', 'M', 'G'
	if path == "" || len(path) > maxNesting {
		return nil, ""
	}
	rest = strings.TrimLeft(path[1:], "0123456789")
	n, err := strconv.Atoi(path[1 : len(path)-len(rest)])
	if err != nil {
		return nil, ""
	}
	r := t.rt.record(addr)
	switch path[0] {
	case binding:
		found = t.rt.TypeAt(r.pointer(HeaderSize + int64(n)*word))
	case reference, metatype:
		captured := t.instance().Fields[HeaderSize/word+t.captures.bindings:]
		if n >= len(captured) || !captured[n].HasOffset {
			break
		}
		if pointer := r.pointer(int64(captured[n].Offset)); path[0] == metatype {
			found = t.rt.TypeAt(pointer)
		} else {
			found, _ = t.rt.ObjectType(pointer) // nil says enough
		}
	case argument:
		var generic *Type
		if generic, rest = t.follow(addr, rest); generic != nil && n < len(generic.Arguments) {
			found, rest = generic.Arguments[n], strings.TrimPrefix(rest, "_")
		}
	}
	return found, rest
}
