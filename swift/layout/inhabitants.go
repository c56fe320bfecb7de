package layout

import "encoding/binary"

// inhabitants are the bit patterns that are no valid value of a type.
type inhabitants struct {
	count uint32

	// code spells them, and is nil if only their count is known. They lie at offset,
	// in a field, and enums inside the type have used up those before first.
	code   inhabitantCode
	offset uint64
	first  uint32
}

// An inhabitantCode numbers the invalid patterns of one type.
type inhabitantCode interface {
	put(p Pattern, index uint32)

	// index returns the number of the pattern in value. That of a valid value is
	// beyond the type's count.
	index(value []byte) uint64
}

// validValue is an index beyond any count of inhabitants.
const validValue = 1 << 32

func (l *Layout) setInhabitants(in inhabitants) { l.inhabitants, l.ExtraInhabitants = in, in.count }

// after returns the inhabitants that are left when an enum has taken n.
func (in inhabitants) after(n uint32) inhabitants {
	in.count, in.first = in.count-n, in.first+n
	return in
}

func (in inhabitants) put(p Pattern, i uint32) { in.code.put(p.from(in.offset), in.first+i) }

// index returns which inhabitant value is, if it is one of the first n.
func (in inhabitants) index(value []byte, n uint32) (uint32, bool) {
	i := in.code.index(value[in.offset:]) - uint64(in.first)
	return uint32(i), i < uint64(n)
}

// ascending inhabitants count up from the first invalid number: from 2 in a Bool,
// from null in a pointer.
type ascending struct {
	bytes uint64
	base  uint64
	shift uint
}

func (c ascending) put(p Pattern, index uint32) {
	p.put(byteField(0, c.bytes), c.base+uint64(index)<<c.shift)
}

func (c ascending) index(value []byte) uint64 {
	n := littleEndian(value[:c.bytes])
	if n < c.base || n&(1<<c.shift-1) != 0 {
		return validValue
	}
	return (n - c.base) >> c.shift
}

// flagged inhabitants set the lowest bit of an aligned pointer in the second
// word, and count in the first.
type flagged struct{}

func (flagged) put(p Pattern, index uint32) {
	p.put(byteField(0, word), uint64(index))
	p.put(byteField(word, word), 1)
}

func (flagged) index(value []byte) uint64 {
	if value[word]&1 == 0 {
		return validValue
	}
	return uint64(binary.LittleEndian.Uint32(value))
}

// descending inhabitants count down from all ones, over the spare bits and tag
// bytes of an enum with several payloads. The field starts with the tag's own
// bits, so that the valid tags are its lowest values.
type descending struct{ field bitField }

func (c descending) put(p Pattern, index uint32) { p.put(c.field, ^uint64(index)) }

func (c descending) index(value []byte) uint64 {
	return ^c.field.get(value) & (1<<len(c.field) - 1)
}
