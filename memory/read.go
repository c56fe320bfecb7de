package memory

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"unsafe"
)

// MaxString is the length of the longest string that [CString] reads.
const MaxString = 1 << 20

// Bytes returns the n bytes at addr, borrowed as by [Reader.View].
func Bytes(r Reader, addr Address, n uint64) ([]byte, error) {
	if n == 0 {
		return nil, nil
	}
	view, err := r.View(addr)
	if err != nil {
		return nil, err
	}
	if uint64(len(view)) >= n {
		return view[:n:n], nil
	}
	// Find every piece before copying any, so that a false n costs no memory.
	pieces := [][]byte{view}
	for have := uint64(len(view)); have < n; have += uint64(len(view)) {
		if view, err = r.View(addr + Address(have)); err != nil {
			return nil, err
		}
		view = view[:min(uint64(len(view)), n-have)]
		pieces = append(pieces, view)
	}
	return bytes.Join(pieces, nil), nil
}

// Uint16 returns the 16-bit integer at addr.
func Uint16(r Reader, addr Address) (uint16, error) {
	b, err := Bytes(r, addr, 2)
	if err != nil {
		return 0, err
	}
	return binary.LittleEndian.Uint16(b), nil
}

// Uint32 returns the 32-bit integer at addr.
func Uint32(r Reader, addr Address) (uint32, error) {
	b, err := Bytes(r, addr, 4)
	if err != nil {
		return 0, err
	}
	return binary.LittleEndian.Uint32(b), nil
}

// Uint64 returns the 64-bit integer at addr.
func Uint64(r Reader, addr Address) (uint64, error) {
	b, err := Bytes(r, addr, 8)
	if err != nil {
		return 0, err
	}
	return binary.LittleEndian.Uint64(b), nil
}

// CString returns the NUL-terminated string at addr, borrowed as by
// [Reader.View].
func CString(r Reader, addr Address) (string, error) {
	for length := 0; length <= MaxString; {
		view, err := r.View(addr + Address(length))
		if err != nil {
			return "", err
		}
		view = view[:min(len(view), MaxString+1-length)]
		end := bytes.IndexByte(view, 0)
		if end < 0 {
			length += len(view)
			continue
		}
		if length == 0 {
			return String(view[:end]), nil
		}
		whole, err := Bytes(r, addr, uint64(length+end))
		return String(whole), err
	}
	return "", fmt.Errorf("the string at %s is longer than %d bytes", addr, MaxString)
}

// String returns borrowed bytes as a string, without a copy.
func String(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
