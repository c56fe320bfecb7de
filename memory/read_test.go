package memory_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/memory"
)

const start memory.Address = 0x1000

// paged is an address space that yields its bytes a page at a time, as a live
// process does.
type paged struct {
	data     string
	pageSize int
}

func (p paged) View(addr memory.Address) ([]byte, error) {
	if uint64(addr-start) >= uint64(len(p.data)) {
		return nil, &memory.UnmappedError{Address: addr}
	}
	offset := int(addr - start)
	return []byte(p.data[offset:min(offset+p.pageSize-offset%p.pageSize, len(p.data))]), nil
}

func (p paged) Pointer(addr memory.Address) (memory.Pointer, error) {
	word, err := memory.Uint64(p, addr)
	return memory.Pointer{Address: memory.Address(word)}, err
}

func Example() {
	r := paged{data: "\x08\x10\x00\x00\x00\x00\x00\x00Hello\x00", pageSize: 4096}
	pointer, _ := r.Pointer(0x1000)
	text, _ := memory.CString(r, pointer.Address)
	fmt.Println(pointer.Address, text)

	_, err := memory.Uint32(r, 0x2000)
	fmt.Println(err)
	// Output:
	// 0x1008 Hello
	// address 0x2000 is not mapped
}

func TestReadsCrossPages(t *testing.T) {
	for pageSize := 1; pageSize <= 16; pageSize++ {
		r := paged{"\x01\x02\x03\x04\x05\x06\x07\x08\x09text\x00", pageSize}
		short, shortErr := memory.Uint16(r, start+1)
		word, wordErr := memory.Uint32(r, start+1)
		long, longErr := memory.Uint64(r, start+1)
		text, textErr := memory.CString(r, start+9)
		if err := errors.Join(shortErr, wordErr, longErr, textErr); err != nil {
			t.Fatal(err)
		}
		if short != 0x0302 || word != 0x05040302 || long != 0x0908070605040302 || text != "text" {
			t.Errorf("pages of %d: got %#x, %#x, %#x, %q", pageSize, short, word, long, text)
		}
	}
}

func TestReadPastTheEndNamesTheFirstMissingByte(t *testing.T) {
	r := paged{"no end", 4}
	_, bytesErr := memory.Bytes(r, start, math.MaxUint64)
	_, wordErr := memory.Uint64(r, start)
	_, textErr := memory.CString(r, start)
	for _, err := range []error{bytesErr, wordErr, textErr} {
		if unmapped, ok := errors.AsType[*memory.UnmappedError](err); !ok || unmapped.Address != start+6 {
			t.Errorf("got %v, want %s to be unmapped", err, start+6)
		}
	}
}

func TestLongestString(t *testing.T) {
	r := paged{strings.Repeat("x", memory.MaxString+1) + "\x00", 4096}
	if text, err := memory.CString(r, start+1); err != nil || len(text) != memory.MaxString {
		t.Errorf("at the limit: got %d bytes, %v", len(text), err)
	}
	if _, err := memory.CString(r, start); err == nil || !strings.Contains(err.Error(), "longer than") {
		t.Errorf("past the limit: got %v", err)
	}
}

func TestAddress(t *testing.T) {
	text, _ := start.Add(-1).MarshalText()
	if string(text) != "0xfff" || start.Align(16) != start || start.Add(1).Align(16) != 0x1010 {
		t.Errorf("got %s, %s and %s", text, start.Align(16), start.Add(1).Align(16))
	}
}

func TestGuardHidesNoBug(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a nil dereference was taken for a file that shrank")
		}
	}()
	var missing *error
	_ = memory.Guard(func() error { return *missing })
}
