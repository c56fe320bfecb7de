package image

import (
	"cmp"
	"slices"

	"github.com/bonnet/bonnet/memory"
)

// A span is a run of readable addresses.
type span struct {
	start memory.Address
	size  uint64
	data  []byte // nil where the loader supplies zeros, or if it is relocated.

	relocated func() []byte
}

var zeros [4096]byte

// View implements [memory.Reader]. It returns the rest of addr's segment.
func (img *Image) View(addr memory.Address) ([]byte, error) {
	// This is the hottest call of all, so the search is written out.
	spans := img.spans
	for len(spans) > 1 {
		if half := len(spans) / 2; spans[half].start <= addr {
			spans = spans[half:]
		} else {
			spans = spans[:half]
		}
	}
	if len(spans) == 1 {
		s := &spans[0]
		offset := uint64(addr - s.start)
		if offset < uint64(len(s.data)) {
			return s.data[offset:], nil
		}
		if offset < s.size && s.relocated != nil {
			if data := tail(clip(s.relocated(), 0, s.size), offset); len(data) > 0 {
				return data, nil
			}
		} else if offset < s.size {
			return clip(zeros[:], 0, s.size-offset), nil
		}
	}
	return nil, &memory.UnmappedError{Address: addr}
}

// indexAddresses prepares View and SectionAt.
func (img *Image) indexAddresses() {
	for _, s := range img.Sections {
		if s.Loaded && s.Size > 0 {
			img.loaded = append(img.loaded, s)
		}
	}
	slices.SortStableFunc(img.loaded, func(a, b *Section) int { return cmp.Compare(a.Address, b.Address) })

	if img.Kind == Object {
		for _, s := range img.loaded {
			img.spans = append(img.spans, span{start: s.Address, size: s.Size, relocated: s.relocated})
		}
		return
	}
	for _, s := range img.Segments {
		img.mapSegment(s)
	}
	slices.SortStableFunc(img.spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
}

func (img *Image) mapSegment(s *Segment) {
	if !s.Readable && !s.Executable {
		return
	}
	what := "segment " + cmp.Or(s.Name, "at "+s.Address.String())
	if s.Address+memory.Address(s.Size) < s.Address {
		img.problemf("%s runs past the end of the address space", what)
		return
	}
	if data := img.part(what, s.Offset, min(s.FileSize, s.Size)); len(data) > 0 {
		img.spans = append(img.spans, span{start: s.Address, size: uint64(len(data)), data: data})
	}
	// What a debug file leaves out is unknown, not zero.
	if s.Size > s.FileSize && img.Kind != DebugFile {
		img.spans = append(img.spans, span{start: s.Address + memory.Address(s.FileSize), size: s.Size - s.FileSize})
	}
}
