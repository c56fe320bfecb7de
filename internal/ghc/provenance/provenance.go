// Package provenance reads the map from info tables to source code that GHC's
// -finfo-table-map leaves in a program, and that strip does not remove.
//
// The records are those of rts/IPE.h in GHC 9.6. Other versions lay them out
// otherwise, fail the checks here, and give an empty map.
package provenance

import (
	"encoding/binary"
	"strings"

	"github.com/bonnet/bonnet/memory"
)

// IpeBufferListNode, of which each module has one, followed by its entries.
const (
	nodeStrings = 8
	nodeCount   = 16
	nodeSize    = 24
)

// IpeBufferEntry: an info pointer, and then offsets into the node's strings.
const (
	entryTable   = 8
	entryType    = 16
	entryLabel   = 20
	entryModule  = 24
	entryFile    = 28
	entrySpan    = 32
	entryPadding = 36
	entrySize    = 40
)

// A source is where the code of an info table came from. Any part may be empty.
type source struct {
	typ      string // of the closure's value
	binding  string // the nearest one that has a name
	module   string
	location string // such as "Main.hs:12:3-20"
}

// A sourceMap holds the entries of one program or library. The zero value is empty.
type sourceMap struct {
	memory  memory.Reader
	entries map[memory.Address]entry
}

type entry struct {
	record  []byte
	strings memory.Address
}

// scan finds the entries in data, the initialised and relocated data of an image that
// r holds from start to end. The runtime's own list of them has no symbol to find it by.
func scan(r memory.Reader, data []byte, start, end memory.Address) sourceMap {
	m := sourceMap{r, map[memory.Address]entry{}}
	isInside := func(b []byte) bool { return pointer(b) >= start && pointer(b) < end }
	for len(data) >= nodeSize+entrySize {
		count, records := binary.LittleEndian.Uint64(data[nodeCount:]), data[nodeSize:]
		table, valid := pointer(data[nodeStrings:]), uint64(0)
		if count <= uint64(len(records)/entrySize) && isInside(data[nodeStrings:]) {
			for ; valid < count; valid++ {
				e := entry{records[valid*entrySize:][:entrySize], table}
				if !isInside(e.record) || binary.LittleEndian.Uint32(e.record[entryPadding:]) != 0 ||
					!strings.HasSuffix(m.text(e, entryTable), "_info") {
					break
				}
				m.entries[pointer(e.record)] = e
			}
		}
		data = data[max(valid*entrySize, memory.WordSize):]
	}
	return m
}

// sourceOf returns what is known of the table of an info pointer.
func (m sourceMap) sourceOf(info memory.Address) (source, bool) {
	e, ok := m.entries[info]
	if !ok {
		return source{}, false
	}
	s := source{typ: m.text(e, entryType), binding: m.text(e, entryLabel), module: m.text(e, entryModule)}
	if file := m.text(e, entryFile); file != "" {
		s.location = file + ":" + m.text(e, entrySpan)
	}
	return s, true
}

func (m sourceMap) text(e entry, field int) string {
	text, _ := memory.CString(m.memory, e.strings+memory.Address(binary.LittleEndian.Uint32(e.record[field:])))
	return strings.Clone(text) // one that cannot be read is unknown
}

func pointer(b []byte) memory.Address { return memory.Address(binary.LittleEndian.Uint64(b)) }
