package process

import (
	"bytes"
	"debug/elf"
	"os"
	"path/filepath"
	"testing"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

const tinyHeap = 0x100000

// tinyCore saves a made-up process whose heap has the given number of separate words.
func tinyCore(words int) []byte {
	p := &Process{Arch: image.AMD64, Threads: []Thread{{ID: 1, Registers: make([]uint64, 27)}}}
	p.Threads[0].Registers[registersOf(p.Arch).sp] = tinyHeap
	file := p.encodeHeader(fileHeaderSize, 1)[:fileHeaderSize]
	le.PutUint16(file[elf.EI_NIDENT:], uint16(elf.ET_EXEC))
	img, _ := image.Parse("", appendRecord(file, elf.Prog64{Type: uint32(elf.PT_LOAD), Filesz: 64, Memsz: 64}), image.Options{})
	p.addModule("/tiny", img, 0)
	p.Mappings = []Mapping{{End: smallestPage, Read: true, Path: "/tiny"}, {Start: tinyHeap, End: 16 * tinyHeap, Read: true, Write: true}}
	p.spans = []span{{start: tinyHeap, end: tinyHeap + 8, data: []byte("a word!\x00")}}
	for i := 1; i < words; i++ {
		start := memory.Address(tinyHeap + 16*i)
		p.spans = append(p.spans, span{start: start, end: start + 8})
	}
	p.runs = func() []span { return p.spans[:1] }
	var core bytes.Buffer
	_ = p.Save(&core)
	return core.Bytes()
}

// TinyCore is the seed for fuzzing.
func TinyCore() []byte { return tinyCore(2) }

func TestMoreSegmentsThanTheHeaderCounts(t *testing.T) {
	const segments = 70000
	path := filepath.Join(t.TempDir(), "core")
	if err := os.WriteFile(path, tinyCore(segments), 0o600); err != nil {
		t.Fatal(err)
	}
	p, err := OpenCore(path, CoreOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	if got := len(programHeaders(tinyCore(segments))); got != segments+1 {
		t.Errorf("there are %d headers, want %d", got, segments+1)
	}
	if text, err := memory.CString(p, tinyHeap); text != "a word!" {
		t.Errorf("the heap reads %q, %v", text, err)
	}
}
