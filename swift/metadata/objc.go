package metadata

import (
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// objcClassPrefix starts the symbol of an Objective-C class.
const objcClassPrefix = "OBJC_CLASS_$_"

// objcType names an Objective-C class or protocol. One that is written in Swift
// has a mangled name.
func (r *Reader) objcType(kind demangle.Kind, name string) *demangle.Node {
	if global, err := r.symbolParser.Parse(name); err == nil {
		if tree := firstOfKind(global, kind); tree != nil {
			return typeNode(tree)
		}
	}
	return typeNode(node(kind, moduleNode(ForeignModule), identifier(name)))
}

// ObjCClass returns the type that Objective-C's runtime knows by name.
func (r *Reader) ObjCClass(name string) *demangle.Node {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.objcType(demangle.Class, name)
}

// Where the names are in objc4's objc_class, class_ro_t and protocol_t.
const (
	objcClassData    = 32
	objcClassFlags   = 7
	objcClassROName  = 24
	objcProtocolName = 8
)

func (r *Reader) objcClass(cur *cursor, p memory.Pointer) *demangle.Node {
	if p.IsImport() {
		return r.objcType(demangle.Class, strings.TrimPrefix(p.Symbol, objcClassPrefix))
	}
	data := cur.follow(p.Address+objcClassData, true).Address &^ objcClassFlags
	return r.objcType(demangle.Class, cur.textAt(cur.follow(data+objcClassROName, true).Address))
}

func (r *Reader) objcProtocol(cur *cursor, p memory.Pointer) *demangle.Node {
	if p.IsImport() {
		name := p.Symbol
		if end := strings.LastIndex(name, "$_"); end >= 0 { // compilers differ in the prefix that this ends
			name = name[end+len("$_"):]
		}
		return r.objcType(demangle.Protocol, name)
	}
	return r.objcType(demangle.Protocol, cur.textAt(cur.follow(p.Address+objcProtocolName, true).Address))
}
