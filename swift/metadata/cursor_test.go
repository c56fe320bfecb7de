package metadata

import (
	"testing"

	"github.com/bonnet/bonnet/memory"
)

// islands is an address space in which only a few zero bytes are mapped.
type islands map[memory.Address]bool

func (m islands) View(addr memory.Address) ([]byte, error) {
	if !m[addr] {
		return nil, &memory.UnmappedError{Address: addr}
	}
	return []byte{0}, nil
}

func (islands) Pointer(addr memory.Address) (memory.Pointer, error) {
	return memory.Pointer{}, &memory.UnmappedError{Address: addr}
}

// A mask of spare bits is read so. Its two ends may lie in different segments.
func TestListAcrossAGapIsAnError(t *testing.T) {
	const start, length = 0x1000, 100
	cur := NewReader(islands{start: true, start + length - 1: true}).at(start)
	cur.take(cur.count(length, 1))
	if cur.err == nil {
		t.Error("no error")
	}
}

func TestImportedObjCProtocolKeepsItsName(t *testing.T) {
	r := NewReader(islands{})
	for _, symbol := range []string{"_OBJC_PROTOCOL_$_Drawable", "Drawable"} {
		cur := r.at(0)
		if got := Path(r.objcProtocol(&cur, memory.Pointer{Symbol: symbol})); got != "__C.Drawable" {
			t.Errorf("%s names %s", symbol, got)
		}
	}
}
