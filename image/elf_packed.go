package image

import (
	"debug/elf"
	"errors"
)

// Android's packed relocations ("APS2"), as Bionic's linker defines them: groups
// of signed LEB128 numbers, in which a field is given once if all members share it.
const (
	tagAndroidRela     elf.DynTag = 0x60000011
	tagAndroidRelaSize elf.DynTag = 0x60000012

	packedMagic = "APS2"

	groupSharesInfo   = 1
	groupSharesStep   = 2
	groupSharesAddend = 4
	groupHasAddends   = 8
)

func unpackRelocations(packed []byte, limit uint64, visit func(relocation)) error {
	c := cursor{rest: packed}
	next := func() uint64 { return uint64(c.sleb()) }
	if string(c.take(uint64(len(packedMagic)))) != packedMagic {
		return errors.New("their format is unknown")
	}
	remaining := next()
	if remaining > limit {
		return errors.New("there are more than the file has room for")
	}
	for r := (relocation{offset: next()}); remaining > 0; {
		size, flags := next(), next()
		if c.failed || size == 0 || size > remaining {
			return errors.New("a group has an impossible size")
		}
		remaining -= size
		var step uint64
		// readFields reads the fields that are shared, or those that are not.
		readFields := func(present uint64) {
			if present&groupSharesStep != 0 {
				step = next()
			}
			if present&groupSharesInfo != 0 {
				r.info = next()
			}
			if flags&groupHasAddends == 0 {
				r.addend = 0
			} else if present&groupSharesAddend != 0 {
				r.addend += next()
			}
		}
		readFields(flags)
		for range size {
			if readFields(^flags); c.failed {
				return errors.New("they are cut short")
			}
			r.offset += step
			visit(r)
		}
	}
	return nil
}
