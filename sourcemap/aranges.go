package sourcemap

import (
	"encoding/binary"
	"errors"
	"sort"

	"github.com/bonnet/bonnet/memory"
)

// An arangesHeader opens one unit's set in .debug_aranges (DWARF 5, 6.1.2).
type arangesHeader struct {
	Length                   uint32 // Of what follows this field.
	Version                  uint16
	Unit                     uint32 // The offset of the unit's header.
	AddressSize, SegmentSize uint8
	_                        [4]byte
}

// addAranges adds the code that .debug_aranges gives to units. In a dSYM that is
// more than the units' own entries claim: those leave out cold code.
func (m *Map) addAranges(index *rangeMap[*unit], units []*unit) error {
	const lengthSize, longFormat, pairSize = 4, 0xffffffff, 2 * memory.WordSize
	data, err := m.image.DWARFSection("aranges")
	for len(data) > 0 {
		var header arangesHeader
		headerSize, err := binary.Decode(data, binary.LittleEndian, &header)
		if header.Length == longFormat {
			return nil // The units' own entries must do.
		}
		size := uint64(header.Length) + lengthSize
		if err != nil || size < uint64(headerSize) || size > uint64(len(data)) {
			return errors.New("its table of address ranges is cut short")
		}
		pairs := data[headerSize:size]
		data = data[size:]
		i := sort.Search(len(units), func(i int) bool { return uint32(units[i].offset) > header.Unit })
		if i == len(units) || header.AddressSize != memory.WordSize || header.SegmentSize != 0 {
			continue
		}
		for ; len(pairs) >= pairSize; pairs = pairs[pairSize:] {
			if start := binary.LittleEndian.Uint64(pairs); m.isLive(start) {
				index.add(start, start+binary.LittleEndian.Uint64(pairs[memory.WordSize:]), units[i])
			}
		}
	}
	return err
}
