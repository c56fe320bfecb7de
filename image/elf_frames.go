package image

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/memory"
)

// How .eh_frame encodes a pointer (DW_EH_PE_*), from the Linux Standard Base.
const (
	encodingSizeMask = 0x07
	encodingSigned   = 0x08
	encodingBaseMask = 0x70

	encodingWord       = 0x00
	encodingLEB        = 0x01
	encodingLongest    = 0x04 // From 2 up to here, the sizes are 2, 4 and 8.
	encodingPCRelative = 0x10
)

// longLengthFollows, as an entry's 32-bit length, says that the real one takes 64 bits.
const longLengthFollows = 1<<32 - 1

// A frameCursor knows its own address, which relative pointers need.
type frameCursor struct {
	cursor
	end memory.Address // Of the bytes that it reads.
}

func newFrameCursor(data []byte, start memory.Address) frameCursor {
	return frameCursor{cursor{rest: data}, start.Add(int64(len(data)))}
}

func (c *frameCursor) address() memory.Address { return c.end.Add(-int64(len(c.rest))) }

func (c *frameCursor) number(encoding byte) uint64 {
	signed := encoding&encodingSigned != 0
	switch size := encoding & encodingSizeMask; {
	case size == encodingWord:
		return c.uint(memory.WordSize)
	case size == encodingLEB && signed:
		return uint64(c.sleb())
	case size == encodingLEB:
		return c.uleb()
	case size > encodingLongest:
		c.fail()
		return 0
	case signed:
		return uint64(signExtend(c.uint(1<<(size-1)), 8<<(size-1)))
	default:
		return c.uint(1 << (size - 1))
	}
}

func (c *frameCursor) pointer(encoding byte) memory.Address {
	var base memory.Address
	switch encoding & encodingBaseMask {
	case 0:
	case encodingPCRelative:
		base = c.address()
	default:
		c.fail()
	}
	return base + memory.Address(c.number(encoding))
}

func (f *elfFile) readFunctions() []Function {
	if f.Kind == DebugFile {
		return nil
	}
	functions, err := readFrames(f.frames())
	if err != nil {
		f.problemf(".eh_frame is damaged: %w", err)
	}
	slices.SortFunc(functions, func(a, b Function) int { return cmp.Compare(a.Address, b.Address) })
	return functions
}

// frames finds .eh_frame, through its index if there are no section headers.
func (f *elfFile) frames() frameCursor {
	if s := f.Section(".eh_frame"); s != nil {
		return newFrameCursor(f.Contents(s), s.Address)
	}
	if f.frameIndex == 0 {
		return frameCursor{}
	}
	index, _ := f.View(f.frameIndex) // Either failure leaves a cursor with nothing to read.
	c := newFrameCursor(index, f.frameIndex)
	header, _ := decode[struct{ Version, FramesEncoding, CountEncoding, TableEncoding byte }](c.take(4))
	start := c.pointer(header.FramesEncoding)
	if c.failed {
		return frameCursor{}
	}
	data, _ := f.View(start)
	return newFrameCursor(data, start)
}

// A commonEntry (CIE) holds what several frame description entries share.
type commonEntry struct {
	encoding  byte // Of their addresses.
	augmented bool // Each has a block of extra data before its instructions.
	codeUnit  uint64
	dataUnit  int64
	prologue  []byte // Instructions that run before their own.
}

// readFrames returns the range that each frame description entry covers.
func readFrames(c frameCursor) (functions []Function, err error) {
	err = eachFrame(c, func(f Function, _ *commonEntry, _ cursor) { functions = append(functions, f) })
	return functions, err
}

// eachFrame visits each frame description entry (FDE), with what follows its range.
func eachFrame(c frameCursor, visit func(Function, *commonEntry, cursor)) error {
	commons := make(map[memory.Address]*commonEntry)
	for c.more() {
		start := c.address()
		length := c.uint(4)
		if length == 0 {
			break
		}
		if length == longLengthFollows {
			length = c.uint(8)
		}
		body := c.address()
		entry := newFrameCursor(c.take(length), body)
		if back := entry.uint(4); back == 0 {
			commons[start] = readCommonEntry(&entry)
		} else if common, ok := commons[body-memory.Address(back)]; !ok {
			return fmt.Errorf("the entry at %s has no common entry", start)
		} else if function := (Function{entry.pointer(common.encoding), entry.number(common.encoding)}); function.Size > 0 {
			visit(function, common, entry.cursor)
		}
		if entry.failed {
			return fmt.Errorf("the entry at %s is cut short or in an unknown encoding", start)
		}
	}
	return nil
}

func readCommonEntry(c *frameCursor) *commonEntry {
	version := c.byte()
	letters, augmented := strings.CutPrefix(c.cstring(), "z")
	common := &commonEntry{encoding: encodingWord, augmented: augmented, codeUnit: c.uleb(), dataUnit: c.sleb()}
	if version == 1 {
		c.byte() // The return address's register.
	} else {
		c.uleb()
	}
	if augmented {
		data := newFrameCursor(c.take(c.uleb()), 0)
		for _, letter := range letters {
			switch letter {
			case 'R':
				common.encoding = data.byte()
			case 'P': // The personality routine.
				data.number(data.byte())
			case 'L': // The encoding of language-specific data.
				data.byte()
			}
		}
		if data.failed {
			c.fail()
		}
	}
	common.prologue = c.rest
	return common
}
