package image

import (
	"bytes"
	"fmt"
)

// The notes of glibc's <elf.h>, and Android's and FreeBSD's.
const (
	noteABITag  = 1
	noteBuildID = 3
)

func (f *elfFile) readNotes(data []byte, alignment uint64) {
	if alignment != 8 {
		alignment = 4
	}
	c := cursor{rest: data}
	padded := func(size uint64) []byte {
		field := c.take(size)
		c.rest = tail(c.rest, -uint64(len(data)-len(c.rest))%alignment)
		return field
	}
	for c.more() {
		ownerSize, size, kind := c.uint(4), c.uint(4), c.uint(4)
		owner, note := paddedString(padded(ownerSize)), padded(size)
		switch {
		case owner == "GNU" && kind == noteBuildID:
			f.BuildID = bytes.Clone(note)
		case owner == "GNU" && kind == noteABITag:
			const linux = 0
			if tag, ok := decode[struct{ OS, Major, Minor, Patch uint32 }](note); ok && tag.OS == linux {
				f.Platform, f.MinOS = "Linux", fmt.Sprintf("%d.%d.%d", tag.Major, tag.Minor, tag.Patch)
			}
		case (owner == "Android" || owner == "FreeBSD") && kind == noteABITag:
			f.Platform = owner
		}
	}
}
