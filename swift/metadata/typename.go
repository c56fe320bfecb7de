package metadata

import (
	"fmt"
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// maxTypeName is the length of the longest mangled type that is read.
const maxTypeName = 64 << 10

// longTypeName is the length past which each use of a mangled type is paid for.
const longTypeName = 64

// typeAt returns the type whose mangled name is at addr.
func (r *Reader) typeAt(addr memory.Address) *demangle.Node {
	tree, seen := r.types[addr]
	if tree != nil {
		return tree
	}
	err := errTooDeep
	if !seen {
		r.types[addr] = nil // in progress
		tree, err = r.parseType(addr)
	}
	if err != nil {
		r.report(addr, "type name", err)
		tree = Unknown(err.Error())
	}
	r.types[addr] = tree
	return tree
}

func (r *Reader) parseType(addr memory.Address) (*demangle.Node, error) {
	name, err := r.mangledName(addr)
	if err != nil {
		return nil, err
	}
	r.ledger.noteTypeName(addr, len(name))
	if len(name) > longTypeName {
		r.lengths[addr] = len(name)
	}
	// The protocol of an associated type is named like a symbol.
	if rest, ok := strings.CutPrefix(name, "$s"); ok {
		addr, name = addr.Add(int64(len(name)-len(rest))), rest
	}
	if err := r.enter(); err != nil {
		return nil, err
	}
	defer r.leave()
	res := resolution{r: r, name: addr}
	tree, err := r.typeParser().ParseType(name, res.resolve)
	if res.err != nil {
		return nil, res.err
	}
	if err != nil {
		return nil, fmt.Errorf("%q: %w", excerpt(name), err)
	}
	res.finish(tree)
	if tree.Kind != demangle.Type {
		tree = typeNode(tree)
	}
	return tree, nil
}

// excerpt returns as much of a name as is worth quoting in a message.
func excerpt(name string) string {
	const longest = 80
	return name[:min(len(name), longest)]
}

// CachedType returns the type that code asks the runtime for through the record
// at addr, or nil if no such record is there. It holds a relative pointer to a
// name, and that name's length. Before Swift 6.2 it is also the cache, and the
// length is negated.
func (r *Reader) CachedType(addr memory.Address) *demangle.Node {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.cachedType(addr)
}

func (r *Reader) cachedType(addr memory.Address) *demangle.Node {
	cur := r.at(addr)
	start, length := cur.relative(), int64(int32(cur.uint32()))
	if length = max(length, -length); start == 0 || length == 0 || length > maxTypeName {
		return nil
	}
	if name, err := r.mangledName(start); err != nil || int64(len(name)) != length {
		return nil
	}
	// Other data can look like such a record, so a name that does not parse is no damage.
	if tree := r.types[start]; tree != nil {
		return tree
	}
	tree, _ := r.parseType(start)
	if tree != nil {
		r.types[start] = tree
	}
	return tree
}

// mangledName returns the name at addr. It is no C string, as the references
// in it may hold zeros.
func (r *Reader) mangledName(addr memory.Address) (string, error) {
	cur := r.at(addr)
	for cur.addr-addr <= maxTypeName {
		switch b := cur.uint8(); {
		case cur.err != nil:
			return "", cur.err
		case b == 0:
			name, err := memory.Bytes(r.mem, addr, uint64(cur.addr-addr-1))
			return memory.String(name), err
		case b <= lastRelativeRef:
			cur.skip(relativeSize)
		case b <= lastAbsoluteRef:
			cur.skip(memory.WordSize)
		}
	}
	return "", fmt.Errorf("it is longer than %d bytes", maxTypeName)
}
