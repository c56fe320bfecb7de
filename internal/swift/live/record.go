package live

import (
	"encoding/binary"

	"github.com/bonnet/bonnet/memory"
)

// A record reads the fields of one structure. After a failure they are all 0,
// and err keeps the first cause.
type record struct {
	mem  memory.Reader
	addr memory.Address
	err  error
}

func (rt *Runtime) record(addr memory.Address) record { return record{mem: rt.Memory, addr: addr} }

var zeros [word]byte

func (r *record) bytes(offset int64, n uint64) []byte {
	if r.err == nil {
		var b []byte
		if b, r.err = memory.Bytes(r.mem, r.addr.Add(offset), n); r.err == nil {
			return b
		}
	}
	return zeros[:]
}

func (r *record) uint8(offset int64) uint8   { return r.bytes(offset, 1)[0] }
func (r *record) uint16(offset int64) uint16 { return binary.LittleEndian.Uint16(r.bytes(offset, 2)) }
func (r *record) uint32(offset int64) uint32 { return binary.LittleEndian.Uint32(r.bytes(offset, 4)) }
func (r *record) uint64(offset int64) uint64 {
	return binary.LittleEndian.Uint64(r.bytes(offset, word))
}

func (r *record) pointer(offset int64) memory.Address { return memory.Address(r.uint64(offset)) }

// relative follows a 32-bit offset from its own address. A null one gives 0.
func (r *record) relative(offset int64) memory.Address {
	distance := int32(r.uint32(offset))
	if distance == 0 {
		return 0
	}
	return r.addr.Add(offset + int64(distance))
}

func alignUp(n, alignment uint64) uint64 {
	return uint64(memory.Address(n).Align(max(alignment, 1)))
}
