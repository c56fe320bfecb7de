package malloc

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/memory"
)

// A model is a glibc heap laid out by hand, for versions and moments that a real
// program cannot be made to show: a page of data, then the main arena's memory.
type model struct {
	bytes  []byte
	cache  memory.Address
	blocks []memory.Address // six of 24 bytes: 1 and 2 are in the cache, 4 in a fast bin
	top    memory.Address
}

const (
	modelBase memory.Address = 0x555500000
	modelHeap                = modelBase + pageSize
	modelEnd                 = modelHeap + pageSize
	modelTop                 = modelBase + 96
)

func (m *model) View(addr memory.Address) ([]byte, error) {
	if addr < modelBase || addr >= modelEnd {
		return nil, &memory.UnmappedError{Address: addr}
	}
	return m.bytes[addr-modelBase:], nil
}

func (m *model) Pointer(addr memory.Address) (memory.Pointer, error) {
	word, err := memory.Uint64(m, addr)
	return memory.Pointer{Address: memory.Address(word)}, err
}

func (m *model) put(addr, word memory.Address) {
	binary.LittleEndian.PutUint64(m.bytes[addr-modelBase:], uint64(word))
}

func (m *model) read() *Heap {
	return read(&target{
		reader:    m,
		data:      []span{{modelBase, modelHeap}},
		globals:   []span{{modelBase, modelHeap}},
		anonymous: []span{{modelHeap, modelEnd}},
		written:   []span{{modelBase, modelEnd}},
	})
}

func newModel(layout tcacheLayout, protected bool) *model {
	m := &model{bytes: make([]byte, modelEnd-modelBase), top: modelHeap}
	allocate := func(size memory.Address) memory.Address {
		m.put(m.top+chunkSize, size|previousInUse)
		m.top += size
		return m.top - size + chunkHeader
	}
	m.cache = allocate(layout.chunk)
	for range 6 {
		m.blocks = append(m.blocks, allocate(minChunk))
	}
	m.put(m.top+chunkSize, (modelEnd-m.top)|previousInUse)
	m.put(modelTop, m.top)
	m.put(modelTop+arenaLastBin, modelTop+arenaLastBin-chunkHeader)
	m.put(modelTop+arenaLastBin+8, modelTop+arenaLastBin-chunkHeader)
	m.put(modelTop+arenaNext, modelBase)
	m.put(modelTop+arenaSystemMemory, pageSize)

	link := func(block, next memory.Address) {
		if protected {
			next ^= block >> 12
		}
		m.put(block, next)
		m.put(block+8, 0xcafe)
	}
	link(m.blocks[1], m.blocks[2])
	link(m.blocks[2], 0)
	link(m.blocks[4], 0)
	m.put(modelTop.Add(arenaFastBins), m.blocks[4]-chunkHeader)
	m.put(m.cache.Add(int64(layout.bins*layout.counterSize)), m.blocks[1])
	counters := m.bytes[m.cache-modelBase:]
	counters[0] = 2
	if layout.countsRoom {
		for bin := range layout.bins {
			counters[2*bin] = 7
		}
		counters[0] = 5
	}
	return m
}

func (m *model) checkBlocks(t *testing.T, h *Heap) {
	t.Helper()
	var got []memory.Address
	for i := range h.Len() {
		got = append(got, h.Block(i).Start)
	}
	if want := []memory.Address{m.cache, m.blocks[0], m.blocks[3], m.blocks[5]}; !slices.Equal(got, want) {
		t.Errorf("blocks in use are %v, want %v", got, want)
	}
}

func TestCacheVersions(t *testing.T) {
	for _, layout := range tcacheLayouts {
		for _, protected := range []bool{false, true} {
			t.Run(fmt.Sprint(layout.chunk, protected), func(t *testing.T) {
				m := newModel(layout, protected)
				h := m.read()
				m.checkBlocks(t, h)
				if len(h.Problems) > 0 {
					t.Error(h.Problems)
				}
			})
		}
	}
}

func TestStoppedInsideMalloc(t *testing.T) {
	for name, change := range map[string]func(*model){
		"the counter lags its list":  func(m *model) { m.bytes[m.cache-modelBase]-- },
		"the top chunk has no size":  func(m *model) { m.put(m.top+chunkSize, previousInUse) },
		"the top chunk has old data": func(m *model) { m.put(m.top+chunkSize, 0x7777777777777777) },
		"the arena is locked":        func(m *model) { m.put(modelBase, 1) },
	} {
		t.Run(name, func(t *testing.T) {
			m := newModel(tcacheLayouts[1], true)
			change(m)
			m.checkBlocks(t, m.read())
		})
	}
}

func TestDamageIsReported(t *testing.T) {
	m := newModel(tcacheLayouts[1], true)
	m.put(m.blocks[4], (m.blocks[4]-chunkHeader)^m.blocks[4]>>12)
	h := m.read()
	m.checkBlocks(t, h)
	if !strings.Contains(fmt.Sprint(h.Problems), "circular") {
		t.Errorf("a circular fast bin gives %q", h.Problems)
	}

	m = newModel(tcacheLayouts[1], true)
	m.put(m.blocks[5]-memory.WordSize, 0x4141414141414141)
	h = m.read()
	before, _ := h.RegionAt(m.blocks[3])
	after, found := h.RegionAt(m.blocks[5])
	if !before.Understood || !found || after.Understood || len(h.Problems) == 0 {
		t.Errorf("an overwritten header gives %v and %q", h.Regions, h.Problems)
	}
}

func TestArenaInUseIsNoDamage(t *testing.T) {
	m := newModel(tcacheLayouts[1], true)
	m.put(modelBase, 1) // the lock
	m.put(m.blocks[5]-memory.WordSize, 0)
	h := m.read()
	if after, _ := h.RegionAt(m.blocks[5]); after.Understood || len(h.Problems) > 0 || len(h.Notes) != 2 {
		t.Errorf("a chunk that is being split gives %v, problems %q and notes %q", h.Regions, h.Problems, h.Notes)
	}
}

// FuzzRead overwrites words of a sound heap. Whatever is listed must stay ordered and in its region.
func FuzzRead(f *testing.F) {
	f.Add(uint16(96), uint64(modelHeap), uint16(pageSize+8), uint64(0x11))
	f.Add(uint16(96+arenaSystemMemory), uint64(1<<63), uint16(0), uint64(nonContiguous<<32))
	f.Fuzz(func(t *testing.T, at1 uint16, word1 uint64, at2 uint16, word2 uint64) {
		m := newModel(tcacheLayouts[1], true)
		m.put(modelBase+memory.Address(at1)%(2*pageSize)&^7, memory.Address(word1))
		m.put(modelBase+memory.Address(at2)%(2*pageSize)&^7, memory.Address(word2))
		h := m.read()
		var end memory.Address
		for i := range h.Len() {
			block := h.Block(i)
			if region, _ := h.RegionAt(block.Start); block.Start < end || !region.Understood || h.IsFree(block.Start) {
				t.Fatalf("%v is out of place among %v", block, h.Regions)
			}
			end = block.Start + memory.Address(block.Size)
		}
	})
}
