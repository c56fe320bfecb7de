package layout

import (
	"encoding/binary"
	"slices"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// spareBits describes the bits that no value of a type uses. An enum with
// several payloads keeps its tag in those that all of them leave free.
//
// Only enums need them, and a type can be huge, so they are spelled out on demand.
type spareBits struct {
	// mask lists them for a leaf, or for an enum. If it is nil they are those of
	// the fields, with any padding between.
	mask []byte

	// uncertain says that the compiler may know of more, as it does inside C's types.
	uncertain bool
}

// maxEnumSize bounds the payloads whose bits are spelled out.
const maxEnumSize = 1 << 20

func wordMask(mask uint64) []byte { return binary.LittleEndian.AppendUint64(nil, mask) }

// fullMask returns the mask of size bytes in which every bit is set.
func fullMask(size uint64) []byte { return slices.Repeat([]byte{0xff}, int(size)) }

// highMask returns the mask of size bytes in which all but the lowest used bits are set.
func highMask(size uint64, used int) []byte {
	mask := make([]byte, size)
	for i := range mask {
		mask[i] = 0xff << min(max(used-8*i, 0), 8)
	}
	return mask
}

// clearUsedBits clears in mask each bit that a value of l may use.
func (l *Layout) clearUsedBits(mask []byte) {
	if l.spare.mask == nil && len(l.Fields) > 0 && l.Partial == "" && l.Kind != Array {
		for _, f := range l.Fields {
			if f.Layout.Size > 0 {
				f.Layout.clearUsedBits(mask[f.Offset:])
			}
		}
		return
	}
	for i, spare := range l.spare.mask {
		mask[i] &= spare
	}
	clear(mask[len(l.spare.mask):l.Size])
}

// commonSpareBits returns the bits that none of an enum's payloads uses.
func (e *Engine) commonSpareBits(l *Layout, c *metadata.Context) []byte {
	en := l.Enum
	// The runtime knows nothing of spare bits, so an enum that it may have to lay
	// out has none. Nor has one that is always handled in memory.
	if c.Nominal.HasRuntimePayloadSize || l.addressOnly {
		return make([]byte, en.PayloadSize)
	}
	// All instances of a generic enum agree, so its arguments lend it none.
	generic := bindings{params: c.Params}
	for _, p := range c.Params {
		generic.args = append(generic.args, marked(p, allClassBound))
	}
	common := fullMask(en.PayloadSize)
	for i, f := range c.Nominal.Fields[:en.numPayloads] {
		payload := en.Cases[i].Payload
		if declared := e.payload(f, generic); declared.IsKnown() && declared.Size == payload.Size {
			payload = declared
		}
		payload.clearUsedBits(common)
		en.unconfirmed = en.unconfirmed || payload.spare.uncertain
	}
	if en.unconfirmed {
		en.unconfirmed = !e.recordedSpareBits(c, common)
	}
	return common
}

// A spareBitsRecorder is a Library that was compiled, and so may list the spare
// bits of its enums.
type spareBitsRecorder interface {
	SpareBits(name *demangle.Node) (metadata.SpareBits, bool)
}

// recordedSpareBits fills mask with the spare bits that the compiler found in an
// enum's payloads, and reports whether it recorded them.
func (e *Engine) recordedSpareBits(c *metadata.Context, mask []byte) bool {
	for library := range e.libraries {
		if library.Declaration(c.Tree) != c {
			continue
		}
		recorder, ok := library.(spareBitsRecorder)
		if !ok {
			return false
		}
		spare, ok := recorder.SpareBits(c.Tree)
		if !ok || spare.Offset+len(spare.Mask) > len(mask) {
			return false
		}
		clear(mask)
		copy(mask[spare.Offset:], spare.Mask)
		return true
	}
	return false
}
