package objc

import (
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// An Extent is the bytes of one record or list, or of one string that it points at.
type Extent struct {
	Address memory.Address
	Size    uint64
	// Of is the *Class, *Category or *Protocol that it is part of.
	Of any
}

// Extents returns where the records of img lie. What they share, as they do
// selectors, is listed for each. In a damaged image, sizes may be anything.
//
// Of swiftClasses, the addresses of class metadata, it adds those that the class
// list leaves out because Swift registers them at run time.
func Extents(img *image.Image, swiftClasses []memory.Address) []Extent {
	r := &reader{mem: img, measuring: true}
	listed := map[memory.Address]bool{}
	for _, class := range r.catalog(img).Classes {
		listed[class.Address] = true
	}
	for _, addr := range swiftClasses {
		if !listed[addr] && img.Format == image.MachO {
			_, _ = measure(r, 0, addr, r.class) // one that cannot be read has no extents
		}
	}
	return r.extents
}

// measure reads the record at addr, and puts down to it the extents that are met,
// with the entry that lists it, if there is one.
func measure[T any](r *reader, entry, addr memory.Address, read func(memory.Address) (*T, error)) (*T, error) {
	first := len(r.extents)
	record, err := read(addr)
	r.note(entry, memory.WordSize)
	if err != nil {
		r.extents = r.extents[:first]
	}
	for i := first; i < len(r.extents); i++ {
		r.extents[i].Of = record
	}
	return record, err
}

func (r *reader) note(addr memory.Address, size uint64) {
	if r.measuring && addr != 0 && size != 0 {
		r.extents = append(r.extents, Extent{Address: addr, Size: size})
	}
}

// unnoted runs read, which looks at the name of a record that is another's.
func (r *reader) unnoted(read func()) {
	before := len(r.extents)
	read()
	r.extents = r.extents[:before]
}
