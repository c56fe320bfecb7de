package image

// A field is the part of a word or an instruction that a relocation fills. The
// arm64 encodings are those of the Arm Architecture Reference Manual.
type field uint8

const (
	fieldUnknown field = iota
	fieldIgnored       // It means nothing before run time, as in thread-local storage.
	field64
	field32
	fieldBranch26   // B, BL
	fieldBranch19   // B.cond, CBZ, LDR of a literal
	fieldBranch14   // TBZ
	fieldADR        // ADR
	fieldPage       // ADRP
	fieldPageOffset // ADD, or a load or store with an unsigned offset
)

const (
	pageBits = 12
	pageMask = 1<<pageBits - 1
)

func (f field) size() uint64 {
	if f == field64 {
		return 8
	}
	return 4
}

// store puts value in the field at place, and reports whether it fits.
func (f field) store(place []byte, value int64) bool {
	if f == field64 {
		le.PutUint64(place, uint64(value))
		return true
	}
	word := le.Uint32(place)
	set := func(low, width uint, bits int64) {
		mask := uint32(1<<width-1) << low
		word = word&^mask | uint32(bits)<<low&mask
	}
	reach := uint(64) // In bits, with the sign.
	switch f {
	case field32:
		word, reach = uint32(value), 33
	case fieldBranch26:
		set(0, 26, value>>2)
		reach = 28
	case fieldBranch19:
		set(5, 19, value>>2)
		reach = 21
	case fieldBranch14:
		set(5, 14, value>>2)
		reach = 16
	case fieldPage:
		value >>= pageBits
		fallthrough
	case fieldADR:
		set(29, 2, value)
		set(5, 19, value>>2)
		reach = 21
	case fieldPageOffset:
		set(10, 12, value&pageMask>>offsetScale(word))
	}
	if signExtend(uint64(value), reach) != value {
		return false
	}
	le.PutUint32(place, word)
	return true
}

// offsetScale returns the log of the unit in which an instruction counts its offset.
func offsetScale(instruction uint32) uint32 {
	const (
		classMask, loadOrStore = 0x3b000000, 0x39000000
		wholeVector            = 0x04800000
	)
	switch {
	case instruction&classMask != loadOrStore:
		return 0
	case instruction&wholeVector == wholeVector:
		return 4
	}
	return instruction >> 30
}
