package process

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"slices"

	"github.com/bonnet/bonnet/memory"
)

var le = binary.LittleEndian

// A span is a range of addresses whose bytes lie together in our own memory.
type span struct {
	start, end memory.Address
	data       []byte  // nil for pages that were never touched, which read as zeros.
	module     *Module // Set if data is part of the module's file,
	offset     uint64  // at this offset.
}

func (s span) size() uint64 { return uint64(s.end - s.start) }

// part returns the piece of s between two addresses within it.
func (s span) part(start, end memory.Address) span {
	if s.data != nil {
		s.data = s.data[start-s.start : end-s.start]
	}
	s.offset += uint64(start - s.start)
	s.start, s.end = start, end
	return s
}

// smallestPage is the least page size of any target.
const smallestPage = 4096

var zeros [16 * smallestPage]byte

// firstAfter returns the index of the first span that ends after addr. It is
// the hottest loop of a heap walk, so it takes no comparison function.
func firstAfter(spans []span, addr memory.Address) int {
	low, high := 0, len(spans)
	for low < high {
		if middle := int(uint(low+high) >> 1); spans[middle].end <= addr {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// View implements [memory.Reader].
func (p *Process) View(addr memory.Address) ([]byte, error) {
	if i := firstAfter(p.spans, addr); i < len(p.spans) && p.spans[i].start <= addr {
		s := &p.spans[i]
		if s.data == nil {
			return zeros[:min(uint64(s.end-addr), uint64(len(zeros)))], nil
		}
		return s.data[addr-s.start:], nil
	}
	if p.held != nil {
		return p.held.view(addr)
	}
	return nil, &memory.UnmappedError{Address: addr}
}

// Pointer implements [memory.Reader]. The loader has bound every symbol, so the
// result is always a plain address.
func (p *Process) Pointer(addr memory.Address) (memory.Pointer, error) {
	word, err := memory.Uint64(p, addr)
	return memory.Pointer{Address: memory.Address(word)}, err
}

// Runs yields the writable private memory that holds data, by address: heaps,
// stacks and globals. A run lies within one mapping and is made of whole pages.
// Pages that were never touched are left out, and View reads them as zeros.
func (p *Process) Runs() iter.Seq2[memory.Address, []byte] {
	return func(yield func(memory.Address, []byte) bool) {
		for _, s := range p.runs() {
			if !yield(s.start, s.data) {
				return
			}
		}
	}
}

// writable picks the spans that hold data and belong to a writable private mapping.
func (p *Process) writable(spans []span) (picked []span) {
	for _, s := range spans {
		if m := p.MappingAt(s.start); s.data != nil && m != nil && m.Write && !m.Shared {
			picked = append(picked, s)
		}
	}
	return picked
}

// withoutZeros cuts the long stretches of zeros out of spans. That is all that a
// core shows of which pages were never touched.
func withoutZeros(spans []span) (kept []span) {
	for _, s := range spans {
		start := s.start
		for at := s.start; at < s.end; {
			next := at + memory.Address(min(uint64(s.end-at), uint64(len(zeros))))
			if bytes.Equal(s.part(at, next).data, zeros[:next-at]) {
				if start < at {
					kept = append(kept, s.part(start, at))
				}
				start = next
			}
			at = next
		}
		if start < s.end {
			kept = append(kept, s.part(start, s.end))
		}
	}
	return kept
}

// overlay returns top, and the parts of bottom that it leaves bare. Each is
// sorted and free of overlaps, and so is the result.
func overlay(top, bottom []span) []span {
	all := slices.Clone(top)
	for _, s := range bottom {
		at := s.start
		for _, cover := range top[firstAfter(top, at):] {
			if cover.start >= s.end {
				break
			}
			if at < cover.start {
				all = append(all, s.part(at, cover.start))
			}
			at = cover.end
		}
		if at < s.end {
			all = append(all, s.part(at, s.end))
		}
	}
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	return all
}

// backing returns what the readable mappings hold where the target has not
// written: a module's file, or zeros.
func (p *Process) backing() (spans []span) {
	for i := range p.Mappings {
		m := &p.Mappings[i]
		if !m.Read {
			continue
		}
		if !m.IsFile() {
			if !m.Shared {
				spans = append(spans, span{start: m.Start, end: m.End})
			}
		} else if module := p.ModuleAt(m.Start); module != nil && module.Path == m.Path {
			if data := clip(module.Image.Data, m.Offset, m.Size()); len(data) > 0 {
				spans = append(spans, span{m.Start, m.Start + memory.Address(len(data)), data, module, m.Offset})
			}
		}
	}
	return spans
}

// clip returns the part of a range that lies within data.
func clip(data []byte, offset, size uint64) []byte {
	data = data[min(offset, uint64(len(data))):]
	size = min(size, uint64(len(data)))
	return data[:size:size]
}

// decode reads a little-endian record, and reports whether data held all of it.
func decode[T any](data []byte) (record T, ok bool) {
	_, err := binary.Decode(data, le, &record)
	return record, err == nil
}
