package metadata

import (
	"encoding/binary"
	"slices"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// MetadataKind, the first word of the metadata of a value type. The second
// points at the descriptor.
const (
	structMetadata   = 0x200
	enumMetadata     = 0x201
	optionalMetadata = 0x202
)

// Where a TargetClassMetadata points at its descriptor. The word before holds
// the metadata's size and the number of its bytes that lie before its address.
const (
	classDescriptorOffset = 40
	objcClassWords        = 3 // more words come first, where classes are Objective-C's too
)

// dataSections are where compilers put metadata.
var dataSections = []string{"__const", "__data", "__objc_data", ".data", ".data.rel.ro", ".data.rel.ro.local", ".rodata"}

// Metadata returns the address of the metadata that the compiler stored for t.
// It is 0 for a type whose metadata the runtime makes, such as a generic one.
func (c *Catalog) Metadata(t *Context) memory.Address {
	if t == nil {
		return 0
	}
	return c.instances()[t.Address]
}

// findInstances finds metadata by its pointer to the descriptor, as only code
// points the other way.
func (c *Catalog) findInstances() map[memory.Address]memory.Address {
	found := make(map[memory.Address]memory.Address, len(c.Types))
	wanted := make(map[memory.Address]*Context, len(c.Types))
	for _, t := range c.Types {
		if t.Nominal.incomplete != 0 {
			found[t.Address] = t.Nominal.incomplete
		} else if len(t.Params) == 0 {
			wanted[t.Address] = t
		}
	}
	for _, s := range c.image.Sections {
		if !slices.Contains(dataSections, s.Name) || len(wanted) == 0 {
			continue
		}
		start := s.Address.Align(memory.WordSize)
		data, _ := c.mem.View(start) // a section that is not in the file holds no metadata
		data = data[:min(uint64(len(data)), s.Size)]
		for i := 0; i+2*memory.WordSize <= len(data); i += memory.WordSize {
			word := binary.LittleEndian.Uint64(data[i:])
			if !mayPrecedeDescriptor(word) {
				continue
			}
			addr := start.Add(int64(i))
			p, err := c.mem.Pointer(addr + memory.WordSize)
			if t := wanted[p.Address]; err == nil && t != nil {
				if metadata := c.metadataAround(t, addr, word); metadata != 0 {
					found[t.Address] = metadata
				}
			}
		}
	}
	return found
}

func mayPrecedeDescriptor(word uint64) bool {
	before := word >> 32 // a class has a destructor, value witnesses, and perhaps a layout string
	return structMetadata <= word && word <= optionalMetadata ||
		before == 2*memory.WordSize || before == 3*memory.WordSize
}

// metadataAround returns the address of t's metadata, given that word, at addr,
// precedes a pointer to t's descriptor. It is 0 if that is a coincidence.
func (c *Catalog) metadataAround(t *Context, addr memory.Address, word uint64) memory.Address {
	class := t.Nominal.Class
	if class == nil {
		if word > optionalMetadata || (word == structMetadata) != (t.Kind == KindStruct) {
			return 0
		}
		return addr
	}
	before, after := uint64(class.negativeWords)*memory.WordSize, uint64(class.positiveWords)*memory.WordSize
	if word != before<<32|(before+after) {
		return 0
	}
	metadata := addr.Add(memory.WordSize - classDescriptorOffset)
	// Early compilers kept Objective-C's words on Linux too, the last of them 1.
	last, _ := memory.Uint64(c.mem, metadata+memory.WordSize)
	if c.image.Format == image.MachO || last == 1 {
		metadata -= objcClassWords * memory.WordSize
	}
	return metadata
}
