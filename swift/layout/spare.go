package layout

import "encoding/binary"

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
