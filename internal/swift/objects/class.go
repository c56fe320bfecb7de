package objects

import (
	"strings"
	"sync"

	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/layout"
)

// The types of the blocks that are no live objects.
const (
	otherBlock graph.TypeID = iota
	deadObject
	sideTable
	taskFrames
	dataBytes
	firstSwiftType
)

var blockNames = [firstSwiftType]string{"(malloc block)", "(deinitialised object)", "(side table)", "(task frames)", "(bytes of a Data)"}

// A tail is what may follow an object's fields.
type tail uint8

const (
	noTail       tail = iota
	storedTail        // elements or text, which its header measures
	possibleTail      // nothing says that there is one, but the class is of a sort that can have one
	privateTail       // there is one, and only its block says how long
)

// A class is a type of heap object, or of block if its Type is nil.
type class struct {
	*live.Type
	id   graph.TypeID
	tail tail
	size uint64 // without the tail

	isData bool // it is the storage of Foundation's Data
}

// A classTable numbers the classes as they are met.
type classTable struct {
	mutex  sync.Mutex
	all    []*class
	byType map[*live.Type]*class
}

func newClassTable() classTable {
	all := make([]*class, firstSwiftType)
	for id := range firstSwiftType {
		all[id] = &class{id: id}
	}
	return classTable{all: all, byType: map[*live.Type]*class{}}
}

// of returns the class for t, or nil if no object starts with such metadata.
func (table *classTable) of(t *live.Type) *class {
	if t == nil || !t.Kind.IsHeap() {
		return nil
	}
	table.mutex.Lock()
	defer table.mutex.Unlock()
	c := table.byType[t]
	if c == nil {
		c = &class{Type: t, id: graph.TypeID(len(table.all)), isData: isDataStorage(t)}
		c.size, c.tail = measure(t)
		table.all, table.byType[t] = append(table.all, c), c
	}
	return c
}

func (table *classTable) types() []graph.Type {
	types := make([]graph.Type, len(table.all))
	for id, c := range table.all {
		switch {
		case c.id == taskFrames:
			types[id] = graph.Type{Name: blockNames[id], Traits: graph.Foreign | graph.Frames}
		case c.Type == nil:
			types[id] = graph.Type{Name: blockNames[id], Traits: graph.Foreign}
		case c.tail == storedTail || c.Kind == live.ErrorBox:
			types[id] = graph.Type{Name: c.Name(), Traits: graph.Storage}
		case c.Kind == live.Context:
			types[id] = graph.Type{Name: c.Name(), Traits: graph.Closure}
		case c.Kind != live.Class || isLibrary(c.Declaration.Module()):
			types[id] = graph.Type{Name: c.Name(), Traits: graph.Library}
		default:
			types[id] = graph.Type{Name: c.Name()}
		}
	}
	return types
}

func measure(t *live.Type) (size uint64, _ tail) {
	switch {
	case t.Kind == live.Class:
		return t.InstanceSize, tailOfClass(t)
	case t.Kind == live.Task:
		return taskHeaderSize, privateTail
	case t.Varies():
		return live.HeaderSize, noTail
	}
	if l := t.Instance(0); isWhollyKnown(l) {
		return l.Size, noTail
	}
	return live.HeaderSize, privateTail
}

func isWhollyKnown(l *layout.Layout) bool { return l.IsKnown() && l.Partial == "" }

func tailOfClass(t *live.Type) tail {
	if t.HasStorage() {
		return storedTail
	}
	found := noTail
	if t.InstanceSize == live.HeaderSize { // ManagedBufferPointer takes any class without fields
		found = possibleTail
	}
	for depth := 0; t != nil && depth < layout.MaxDepth; t, depth = t.Superclass(), depth+1 {
		switch name := t.Declaration.Name; {
		case !isLibrary(t.Declaration.Module()):
		case name == "ManagedBuffer", name == "AnyKeyPath", strings.Contains(name, "NSCF"):
			return privateTail
		default: // CoreFoundation allocates for many of NSObject's subclasses
			found = possibleTail
		}
	}
	return found
}

// isLibrary reports whether a module comes with Swift.
func isLibrary(module string) bool {
	return module == "Swift" || strings.HasPrefix(module, "Foundation")
}

// sizeAt returns the size of the object at addr, whose block has room bytes, or 0
// if that is unknown.
func (c *class) sizeAt(addr memory.Address, room uint64) uint64 {
	switch {
	case c.tail == storedTail:
		if storage, err := c.Storage(addr); err == nil && (room == 0 || storage.Size <= room) {
			return storage.Size
		}
	case c.Varies():
		if l := c.Instance(addr); isWhollyKnown(l) && (room == 0 || l.Size <= room) {
			return l.Size
		}
	case c.tail == noTail, c.tail == possibleTail && isRounding(c.size, room):
		return c.size
	}
	return max(c.size, room)
}

// isRounding reports whether an allocator may answer a request for size bytes with room.
func isRounding(size, room uint64) bool { return room <= size+size/4+4*word }
