package provenance

import (
	"encoding/binary"
	"testing"

	"github.com/bonnet/bonnet/memory"
)

// flat is memory that starts at address 0.
type flat []byte

func (f flat) View(addr memory.Address) ([]byte, error) {
	if uint64(addr) >= uint64(len(f)) {
		return nil, &memory.UnmappedError{Address: addr}
	}
	return f[addr:], nil
}

func (flat) Pointer(memory.Address) (memory.Pointer, error) { return memory.Pointer{}, nil }

// FuzzScan checks that any data is scanned safely. Package inspect tests a real map.
func FuzzScan(f *testing.F) {
	node := make([]byte, nodeSize+entrySize)
	binary.LittleEndian.PutUint64(node[nodeStrings:], uint64(len(node)))
	binary.LittleEndian.PutUint64(node[nodeCount:], 1)
	f.Add(append(node, "go_info\x00"...))
	f.Fuzz(func(t *testing.T, data []byte) {
		m := scan(flat(data), data, 0, memory.Address(len(data)))
		for info := range m.entries {
			if _, ok := m.sourceOf(info); !ok || uint64(info) >= uint64(len(data)) {
				t.Errorf("the entry for %v is lost, or lies outside the image", info)
			}
		}
	})
}
