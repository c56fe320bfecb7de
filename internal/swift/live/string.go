package live

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/bonnet/bonnet/memory"
)

// A StringForm says where a String keeps its text.
type StringForm string

// The forms.
const (
	Small   StringForm = "small"   // in the value itself
	Literal StringForm = "literal" // in the program's file
	Native  StringForm = "native"  // after the fields of its storage
	Shared  StringForm = "shared"  // in memory that another object owns
	Bridged StringForm = "bridged" // in an NSString
)

// StringSize is that of a String value.
const StringSize = 2 * word

// The bits of a String, as in the standard library's StringObject.swift.
const (
	// The second word.
	stringIsImmortal = 1 << 63
	stringIsBridged  = 1 << 62 // of a small one, that it is ASCII
	stringIsSmall    = 1 << 61
	stringIsForeign  = 1 << 60
	stringObjectMask = 1<<60 - 1
	smallCountShift  = 56
	smallCapacity    = 15

	// The first word.
	stringIsASCII         = 1 << 63
	stringIsNFC           = 1 << 62
	stringIsTailAllocated = 1 << 60
	stringCountMask       = 1<<48 - 1
)

// __StringStorage and __SharedStringStorage, as in StringStorage.swift.
const (
	stringCapacityOffset = 16 // it counts the final NUL
	stringCountOffset    = 24
	stringTextOffset     = 32
	hasBreadcrumbs       = 1 << 63

	sharedTextOffset = 24
)

// A String is what the 16 bytes of one say.
type String struct {
	Form  StringForm
	Count uint64 // of UTF-8 bytes, or of UTF-16 units if it is bridged and not ASCII

	// The flags are promises: text can be ASCII, or normalised, without them.
	IsASCII, IsNFC bool

	Object memory.Address // that it holds a strong reference to, or 0

	small []byte
	text  memory.Address // 0 if the object knows
}

// DecodeString decodes value, which has [StringSize] bytes.
func DecodeString(value []byte) String {
	flags, object := binary.LittleEndian.Uint64(value), binary.LittleEndian.Uint64(value[word:])
	if object&stringIsSmall != 0 {
		count, isASCII := object>>smallCountShift&smallCapacity, object&stringIsBridged != 0
		return String{Form: Small, Count: count, IsASCII: isASCII, IsNFC: isASCII, small: value[:count]}
	}
	s := String{Form: Shared, Count: flags & stringCountMask, IsASCII: flags&stringIsASCII != 0, IsNFC: flags&stringIsNFC != 0}
	addr := memory.Address(object & stringObjectMask)
	if object&stringIsImmortal == 0 {
		s.Object = addr
	}
	switch {
	case object&(stringIsBridged|stringIsForeign) != 0:
		s.Form = Bridged
	case flags&stringIsTailAllocated == 0:
	case object&stringIsImmortal != 0:
		s.Form, s.text = Literal, addr+stringTextOffset
	default:
		s.Form, s.text = Native, addr+stringTextOffset
	}
	return s
}

// EncodeString returns a String that needs no reference counting. Text that is not
// small goes, with a final NUL, to store, which must keep it for ever.
func EncodeString(text string, store func([]byte) (memory.Address, error)) ([]byte, error) {
	isASCII := !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
	value, count := make([]byte, StringSize), uint64(len(text))
	if count <= smallCapacity {
		object := stringIsImmortal | stringIsSmall | count<<smallCountShift
		if isASCII {
			object |= stringIsBridged
		}
		binary.LittleEndian.PutUint64(value[word:], object)
		copy(value, text)
		return value, nil
	}
	flags := stringIsTailAllocated | count
	if isASCII {
		flags |= stringIsASCII | stringIsNFC
	}
	addr, err := store(append([]byte(text), 0))
	binary.LittleEndian.PutUint64(value, flags)
	binary.LittleEndian.PutUint64(value[word:], stringIsImmortal|uint64(addr-stringTextOffset))
	return value, err
}

// Text returns up to limit of the string's bytes, borrowed.
func (rt *Runtime) Text(s String, limit uint64) ([]byte, error) {
	n := min(s.Count, limit)
	switch s.Form {
	case Small:
		return s.small[:n], nil
	case Bridged:
		return nil, errors.New("its text is private to an NSString")
	case Shared:
		r := rt.record(s.Object)
		if s.text = r.pointer(sharedTextOffset); r.err != nil {
			return nil, r.err
		}
	}
	return memory.Bytes(rt.Memory, s.text, n)
}

// Capacity returns how many bytes the string can hold without a new allocation.
// That is 0 for text that it does not own.
func (rt *Runtime) Capacity(s String) (uint64, error) {
	switch s.Form {
	case Small:
		return smallCapacity, nil
	case Native:
		storage, err := rt.stringStorage(s.Object)
		if err == nil && storage.Count != s.Count {
			err = fmt.Errorf("it claims %d bytes, and its storage %d", s.Count, storage.Count)
		}
		return storage.Capacity, err
	}
	return 0, nil
}

func (rt *Runtime) stringStorage(addr memory.Address) (Storage, error) {
	r := rt.record(addr)
	flags := r.uint64(stringCapacityOffset)
	room := flags & stringCountMask
	s := Storage{
		Count: r.uint64(stringCountOffset) & stringCountMask, Capacity: room - 1,
		Text: addr + stringTextOffset, Size: stringTextOffset + room,
	}
	if flags&hasBreadcrumbs != 0 {
		s.Breadcrumbs = r.pointer(int64(s.Size))
		s.Size += word
	}
	switch {
	case r.err != nil:
		return Storage{}, r.err
	case s.Count >= room:
		return Storage{}, fmt.Errorf("its storage is damaged: it claims %d bytes, with room for %d", s.Count, room)
	}
	return s, nil
}
