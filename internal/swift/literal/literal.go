// Package literal turns the text of a Swift literal into the bytes of a value, without
// running any code: numbers, strings, nil, enum cases, tuples, structs field by field,
// arrays, the addresses of objects and the names of C functions.
package literal

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bonnet/bonnet/internal/swift/convention"
	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

// MaxSize is the most bytes in one value, or in one array's elements.
const MaxSize = 1 << 20

// A Target is the process that a value is meant for.
type Target interface {
	// Store puts bytes in writable memory that is never freed, aligned to 16.
	Store(data []byte) (memory.Address, error)

	// Function returns the address of a function that suits the C function pointer t.
	Function(name string, t *demangle.Node) (memory.Address, error)

	// CheckObject fails unless a live object of the given type is at addr.
	CheckObject(addr memory.Address, t *demangle.Node) error

	// ImmortalArray returns the metadata and the counts of an array that is never freed.
	ImmortalArray() ([]byte, error)
}

// A Value is an encoded literal.
type Value struct {
	Bytes []byte

	// Objects are those that Bytes refer to, and Kept those that its arrays do, which
	// last for ever. None has been retained.
	Objects, Kept []memory.Address
}

// Encode reads text as a value with layout l. A whole String may go without its quotes,
// as a shell takes them off.
func Encode(e *layout.Engine, target Target, l *layout.Layout, text string) (*Value, error) {
	if !l.IsKnown() || l.Size > MaxSize {
		return nil, fmt.Errorf("no literal makes a %s", l.Type)
	}
	enc := &encoder{scanner: scanner{text}, engine: e, target: target, whole: text}
	enc.Bytes = make([]byte, l.Size)
	err := enc.value(l, enc.Bytes)
	if err == nil && strings.TrimSpace(enc.rest) != "" {
		err = enc.expected("nothing more")
	}
	if err != nil {
		return nil, fmt.Errorf("%.80q is not a %s: %w", text, l.Type, err)
	}
	return &enc.Value, nil
}

type encoder struct {
	scanner
	Value
	engine *layout.Engine
	target Target
	whole  string
}

// isWhole reports whether the next value is all of the text.
func (e *encoder) isWhole() bool { return len(e.rest) == len(e.whole) }

func (e *encoder) value(l *layout.Layout, dst []byte) error {
	name := source.StdlibName(l.Type)
	if isNumber, err := e.number(name, dst); isNumber {
		return err
	}
	switch {
	case name == "String" || name == "Character":
		return e.string(dst, name == "Character")
	case name == "Optional" && l.Enum != nil:
		return e.optional(l, dst)
	case name == "Array" || name == "ContiguousArray":
		return e.array(e.engine.Of(metadata.Unwrap(l.Type).Child(1).Child(0)), dst)
	case convention.IsPointer(l.Type):
		return e.pointer(l, dst)
	case isBareReference(l):
		return e.object(l, dst)
	case name != "": // its fields are private, and have invariants
	case l.Kind == layout.Enum && l.Enum != nil:
		return e.enum(l, dst)
	case (l.Kind == layout.Struct || l.Kind == layout.Tuple) && l.Partial == "":
		return e.record(l, dst)
	}
	return fmt.Errorf("no literal makes a %s", l.Type)
}

// isBareReference reports whether a value of l is one strong reference, with no witness table.
func isBareReference(l *layout.Layout) bool {
	if l.Kind == layout.Existential {
		return len(l.Fields) == 1 && l.Fields[0].Name == layout.ObjectField
	}
	return l.Kind == layout.Reference && l.Ownership == layout.Strong
}

func (e *encoder) number(name string, dst []byte) (isNumber bool, err error) {
	var bits uint64
	switch name {
	case "Int", "Int8", "Int16", "Int32", "Int64":
		var n int64
		n, err = strconv.ParseInt(e.integer(), 0, 8*len(dst))
		bits = uint64(n)
	case "UInt", "UInt8", "UInt16", "UInt32", "UInt64":
		bits, err = strconv.ParseUint(e.integer(), 0, 8*len(dst))
	case "Float", "Double":
		bits, err = e.float(len(dst))
	case "Bool":
		if e.takeWord("true") {
			bits = 1
		} else if !e.takeWord("false") {
			err = e.expected("true or false")
		}
	default:
		return false, nil
	}
	if failure, ok := errors.AsType[*strconv.NumError](err); ok {
		err = failure.Err
	}
	copy(dst, binary.LittleEndian.AppendUint64(nil, bits))
	return true, err
}

// text takes a string, which needs no quotes if it is the whole literal.
func (e *encoder) text() (string, error) {
	if e.isWhole() && !strings.HasPrefix(e.rest, `"`) {
		e.rest = ""
		return e.whole, nil
	}
	return e.quoted()
}

func (e *encoder) string(dst []byte, isCharacter bool) error {
	text, err := e.text()
	switch {
	case err != nil:
		return err
	case !utf8.ValidString(text):
		return errors.New("it is not UTF-8")
	case isCharacter && utf8.RuneCountInString(text) != 1:
		return errors.New("it must be one Unicode scalar")
	}
	value, err := live.EncodeString(text, e.target.Store)
	copy(dst, value)
	return err
}

func (e *encoder) optional(l *layout.Layout, dst []byte) error {
	const some, none = 0, 1
	if e.takeWord("nil") {
		return mark(l, none, dst)
	}
	payload := l.Enum.Cases[some].Payload
	if payload == nil {
		return e.expected("nil")
	}
	if err := e.value(payload, dst[:payload.Size]); err != nil {
		return err
	}
	return mark(l, some, dst)
}

func (e *encoder) enum(l *layout.Layout, dst []byte) error {
	name := strings.TrimPrefix(e.word(), ".")
	var names []string
	for _, c := range l.Enum.Cases {
		names = append(names, c.Name)
	}
	i := slices.Index(names, name)
	if i < 0 {
		return fmt.Errorf("its cases are .%s", strings.Join(names, ", ."))
	}
	var err error
	switch c := l.Enum.Cases[i]; {
	case c.Boxed != nil:
		err = fmt.Errorf("no literal makes the indirect case .%s", name)
	case c.Payload == nil:
	case c.Payload.Kind == layout.Tuple:
		err = e.record(c.Payload, dst)
	default:
		err = e.record(&layout.Layout{Fields: []layout.Field{{Layout: c.Payload}}}, dst)
	}
	if err != nil {
		return err
	}
	return mark(l, i, dst)
}

// mark sets the bits that tell case i from the others.
func mark(l *layout.Layout, i int, dst []byte) error {
	pattern, ok := l.Pattern(i)
	if !ok {
		return fmt.Errorf("the tags of %s are not known", l.Type)
	}
	for at, mask := range pattern.Mask {
		dst[at] = dst[at]&^mask | pattern.Bits[at]
	}
	return nil
}

// record reads "(1, 2)", with or without its labels and its type's name.
func (e *encoder) record(l *layout.Layout, dst []byte) error {
	if l.Declaration != nil {
		e.takeWord(l.Declaration.Name)
	}
	if !e.take("(") {
		return e.expected("its fields in parentheses")
	}
	for i, f := range l.Fields {
		if i > 0 && !e.take(",") {
			return e.expected("a comma and then " + f.Name)
		}
		if label := e.label(); label != "" && f.Name != "" && label != f.Name {
			return fmt.Errorf("the next field is %s, not %s", f.Name, label)
		}
		if err := e.value(f.Layout, dst[f.Offset:][:f.Layout.Size]); err != nil {
			return err
		}
	}
	if !e.take(")") {
		return e.expected(")")
	}
	return nil
}

// array makes storage that is never unique, so whoever changes the array copies it first.
func (e *encoder) array(element *layout.Layout, dst []byte) error {
	if !element.IsKnown() {
		return fmt.Errorf("the layout of its elements is not known: %s", element.Unknown)
	}
	if !e.take("[") {
		return e.expected("its elements in brackets")
	}
	var elements []byte
	count, outer := uint64(0), len(e.Objects)
	for ; !e.take("]"); count++ {
		if uint64(len(elements))+element.Stride() > MaxSize {
			return errors.New("it is too long")
		}
		elements = append(elements, make([]byte, element.Stride())...)
		if err := e.value(element, elements[count*element.Stride():][:element.Size]); err != nil {
			return err
		}
		if !e.take(",") && !strings.HasPrefix(e.rest, "]") {
			return e.expected("a comma or ]")
		}
	}
	e.Kept, e.Objects = append(e.Kept, e.Objects[outer:]...), e.Objects[:outer]
	storage, err := e.target.ImmortalArray()
	if err != nil {
		return err
	}
	// ArrayBody, in the standard library: the count, then the capacity above one flag.
	storage = binary.LittleEndian.AppendUint64(slices.Clone(storage), count)
	storage = binary.LittleEndian.AppendUint64(storage, count<<1)
	addr, err := e.target.Store(append(storage, elements...))
	binary.LittleEndian.PutUint64(dst, uint64(addr))
	return err
}

// pointer reads an address, a function's name, or text that becomes a C string.
func (e *encoder) pointer(l *layout.Layout, dst []byte) (err error) {
	var addr memory.Address
	switch {
	case strings.HasPrefix(strings.TrimSpace(e.rest), "0x"):
		addr, err = e.address()
	case l.Kind == layout.Function && e.isWhole():
		addr, err = e.target.Function(e.rest, l.Type)
		e.rest = ""
	case l.Kind == layout.Function:
		addr, err = e.target.Function(e.word(), l.Type)
	case e.takeWord("nil"):
		err = errors.New("it is not optional")
	default:
		var text string
		if text, err = e.text(); err == nil {
			addr, err = e.target.Store(append([]byte(text), 0))
		}
	}
	binary.LittleEndian.PutUint64(dst, uint64(addr))
	return err
}

func (e *encoder) object(l *layout.Layout, dst []byte) error {
	addr, err := e.address()
	if err != nil {
		return err
	}
	binary.LittleEndian.PutUint64(dst, uint64(addr))
	e.Objects = append(e.Objects, addr)
	return e.target.CheckObject(addr, l.Type)
}
