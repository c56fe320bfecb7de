package image

import (
	"bytes"
	"encoding/binary"
	"iter"
)

var le = binary.LittleEndian

// clip returns the part of a range that lies within data.
func clip(data []byte, offset, size uint64) []byte {
	data = tail(data, offset)
	size = min(size, uint64(len(data)))
	return data[:size:size]
}

// tail returns what follows offset in data, which may be nothing.
func tail(data []byte, offset uint64) []byte { return data[min(offset, uint64(len(data))):] }

// decode reads a little-endian record, and reports whether data held all of it.
func decode[T any](data []byte) (record T, ok bool) {
	_, err := binary.Decode(data, le, &record)
	return record, err == nil
}

// records yields each whole record of a table, with its index.
func records(table []byte, size int) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for i := range len(table) / size {
			if !yield(i, table[i*size:][:size]) {
				return
			}
		}
	}
}

// paddedString returns the text before the first NUL, or all of it.
func paddedString(field []byte) string {
	text, _, _ := bytes.Cut(field, []byte{0})
	return string(text)
}

// bitField returns width bits of word, starting at bit low.
func bitField(word uint64, low, width uint) uint64 { return word >> low & (1<<width - 1) }

// signExtend reads the low width bits of value as a signed number.
func signExtend(value uint64, width uint) int64 { return int64(value<<(64-width)) >> (64 - width) }
