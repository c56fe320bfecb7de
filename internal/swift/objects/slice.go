package objects

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/layout"
)

// A buffer is worth a finding if it holds this many bytes, and this many times what its slices use.
const (
	leastSlicedBuffer = 4 << 10
	leastSliceRatio   = 4
)

// A sliceKind is a type that shares a part of another value's buffer.
type sliceKind struct {
	declared string // the name of the struct that refers to the buffer
	name     string // the one that users know
	size     uint64
	owner    uint64 // the offset of that reference
	cure     string

	// measure returns how many of the buffer's bytes a slice uses, and how many
	// there are, or zeros if the value is no slice of that buffer.
	measure func(far *cursor, value []byte, c *class, buffer memory.Address) (used, whole uint64)
}

// The structs of Substring.swift, SliceBuffer.swift and Foundation's Data.swift.
var sliceKinds = [...]sliceKind{
	{"Substring", "Substring", 4 * word, 3 * word, "String(slice)", measureSubstring},
	{"_SliceBuffer", "ArraySlice", 4 * word, 0, "Array(slice)", measureArraySlice},
	{"InlineSlice", "Data slice", 2 * word, word, "Data(slice)", measureSmallData},
	{"LargeSlice", "Data slice", 2 * word, word, "Data(slice)", measureLargeData},
}

func sliceKindOf(name string, l *layout.Layout) *sliceKind {
	for i := range sliceKinds {
		if kind := &sliceKinds[i]; kind.declared == name && kind.size == l.Size {
			return kind
		}
	}
	return nil
}

// measureSubstring reads two indexes, then a String.
func measureSubstring(_ *cursor, value []byte, c *class, buffer memory.Address) (used, whole uint64) {
	const indexShift, indexFlags = 16, 0xf
	base := live.DecodeString(value[2*word:])
	start, end := wordAt(value, 0), wordAt(value, word)
	if c.tail != storedTail || base.Form != live.Native || base.Object != buffer || end&indexFlags == 0 {
		return 0, 0
	}
	if start, end = start>>indexShift, end>>indexShift; start > end || end > base.Count {
		return 0, 0
	}
	return end - start, base.Count
}

// measureArraySlice reads the owner, the address of element 0, the start, and the end above a flag.
func measureArraySlice(_ *cursor, value []byte, c *class, buffer memory.Address) (used, whole uint64) {
	storage, err := c.Storage(buffer)
	if err != nil || len(storage.Columns) != 1 {
		return 0, 0
	}
	elements, start, end := storage.Columns[0], wordAt(value, 2*word), wordAt(value, 3*word)>>1
	stride := elements.Layout.Stride()
	first := memory.Address(wordAt(value, word) + start*stride)
	if start > end || first < elements.Start || first > elements.At(storage.Count) {
		return 0, 0
	}
	return min(end-start, storage.Count) * stride, storage.Count * stride
}

// measureSmallData reads a range of two 32-bit integers, then the storage.
func measureSmallData(far *cursor, value []byte, c *class, buffer memory.Address) (used, whole uint64) {
	return measureData(far, uint64(binary.LittleEndian.Uint32(value)), uint64(binary.LittleEndian.Uint32(value[4:])), c, buffer)
}

// measureLargeData reads a reference to an object that holds a range, then the storage.
func measureLargeData(far *cursor, value []byte, c *class, buffer memory.Address) (used, whole uint64) {
	bounds := memory.Address(wordAt(value, 0)&addressMask) + live.HeaderSize
	return measureData(far, far.word(bounds), far.word(bounds+word), c, buffer)
}

func measureData(far *cursor, start, end uint64, c *class, buffer memory.Address) (used, whole uint64) {
	if !c.isData || start >= end {
		return 0, 0
	}
	return end - start, far.word(buffer + dataLengthOffset)
}

// sliced is what the slices of one buffer add up to.
type sliced struct {
	kind        *sliceKind
	count       uint32
	used, whole uint64
}

func (s sliced) plus(other sliced) sliced {
	return sliced{other.kind, s.count + other.count, s.used + other.used, other.whole}
}

// noteSlice adds a slice to its buffer's sum, and reports whether it is one of a large buffer.
func (h *Heap) noteSlice(sums map[graph.Object]sliced, far *cursor, kind *sliceKind, value []byte) bool {
	buffer := h.objects.At(wordAt(value, kind.owner) & addressMask)
	if buffer == graph.None || h.classOf(buffer).Type == nil {
		return false
	}
	used, whole := kind.measure(far, value, h.classOf(buffer), h.address(buffer))
	if whole >= leastSlicedBuffer {
		sums[buffer] = sums[buffer].plus(sliced{kind, 1, used, whole})
	}
	return whole >= leastSlicedBuffer
}

// slicedBuffers adds up the slices in objects, and those in globals, which are known by their shape.
func (h *Heap) slicedBuffers(g *graph.Graph) map[graph.Object]sliced {
	sums := map[graph.Object]sliced{}
	for _, s := range h.scanners {
		for buffer, sum := range s.slices {
			sums[buffer] = sums[buffer].plus(sum)
		}
	}
	far := &cursor{source: h.process}
	for _, r := range g.Roots {
		for i := 0; r.Place == graph.Global && i < len(sliceKinds); i++ {
			kind := &sliceKinds[i]
			if value := far.bytes(memory.Address(r.Slot-kind.owner), kind.size); value != nil && h.noteSlice(sums, far, kind, value) {
				break
			}
		}
	}
	return sums
}

// Findings returns the large buffers that nothing holds but slices of a small part of them.
func (h *Heap) Findings(g *graph.Graph) (findings []graph.Finding) {
	type key struct{ slice, buffer string }
	type total struct {
		sliced
		buffers int
		largest graph.Object
	}
	sums, totals := h.slicedBuffers(g), map[key]*total{}
	for _, buffer := range slices.Sorted(maps.Keys(sums)) {
		sum := sums[buffer]
		if sum.used > sum.whole/leastSliceRatio || h.Count(buffer) != sum.count {
			continue
		}
		k := key{sum.kind.name, h.objects.Type(buffer).Name}
		t := totals[k]
		if t == nil {
			t = &total{sliced: sliced{kind: sum.kind}, largest: buffer}
			totals[k] = t
		}
		t.buffers, t.used, t.whole = t.buffers+1, t.used+sum.used, t.whole+sum.whole
		if sum.whole > sums[t.largest].whole {
			t.largest = buffer
		}
	}
	for k, t := range totals {
		summary := fmt.Sprintf("%s that uses %d of the %d bytes in %s", k.slice, t.used, t.whole, k.buffer)
		if t.buffers > 1 {
			summary = fmt.Sprintf("%s of a far larger %s: together they use %d of %d bytes", k.slice, k.buffer, t.used, t.whole)
		}
		findings = append(findings, graph.Finding{
			Kind:    "slice",
			Summary: summary,
			Advice:  fmt.Sprintf("Keep a copy, %s, so that the buffer can go.", t.kind.cure),
			Count:   t.buffers, Bytes: t.whole - t.used, Example: t.largest,
		})
	}
	slices.SortFunc(findings, func(a, b graph.Finding) int { return cmp.Compare(a.Summary, b.Summary) })
	return findings
}
