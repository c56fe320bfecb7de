// Package ctype turns Objective-C type encodings into C declarations.
//
// The grammar is that of "Type Encodings" in Apple's Objective-C Runtime
// Programming Guide, with what clang adds to it: the names of classes and of
// fields, the signatures of blocks, and C++ templates as the names of structs.
package ctype

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// MaxDepth is how deeply the types in one encoding may nest.
const MaxDepth = 128

var scalars = [utf8.RuneSelf]string{
	'c': "char", 's': "short", 'i': "int", 'q': "long long", 't': "__int128",
	'C': "unsigned char", 'S': "unsigned short", 'I': "unsigned int", 'Q': "unsigned long long", 'T': "unsigned __int128",
	'l': "int", 'L': "unsigned int", // a long of 32 bits; one of 64 is a q
	'f': "float", 'd': "double", 'D': "long double", 'B': "_Bool", 'v': "void", '#': "Class", ':': "SEL",
}

var passing = [utf8.RuneSelf]string{'n': "in ", 'N': "inout ", 'o': "out ", 'O': "bycopy ", 'R': "byref ", 'V': "oneway "}

var errTooDeep = fmt.Errorf("types nest more than %d deep", MaxDepth)

// Parse decodes the type of an ivar or a property. On an error the type is Unknown.
func Parse(encoding string) (*Type, error) {
	p := parser{rest: encoding}
	t := p.parseType(false)
	if err := p.end(); err != nil {
		return &Type{}, err
	}
	return t, nil
}

// ParseMethod decodes the types of a method.
func ParseMethod(encoding string) (*Signature, error) {
	const hidden = 2 // self and _cmd
	p := parser{rest: encoding}
	signature := p.signature(hidden)
	if err := p.end(); err != nil {
		return nil, err
	}
	return signature, nil
}

// A parser keeps its first error, and then has nothing left to read.
type parser struct {
	rest  string
	depth int
	err   error
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.rest = ""
}

func (p *parser) unexpected() {
	if p.rest == "" {
		p.fail(errors.New("the encoding ends early"))
	} else {
		p.fail(fmt.Errorf("unexpected %q in the encoding", p.rest[0]))
	}
}

// end returns the first error, which may be that something is left over.
func (p *parser) end() error {
	if p.rest != "" {
		p.unexpected()
	}
	return p.err
}

// peek returns the next character, or 0 at the end or if it is not ASCII.
func (p *parser) peek() byte {
	if p.rest == "" || p.rest[0] >= utf8.RuneSelf {
		return 0
	}
	return p.rest[0]
}

func (p *parser) accept(c byte) bool {
	found := p.peek() == c
	if found {
		p.rest = p.rest[1:]
	}
	return found
}

func (p *parser) expect(c byte) {
	if !p.accept(c) {
		p.unexpected()
	}
}

func (p *parser) digits() string {
	before := p.rest
	p.rest = strings.TrimLeft(p.rest, "0123456789")
	return before[:len(before)-len(p.rest)]
}

func (p *parser) number() uint64 {
	n, err := strconv.ParseUint(p.digits(), 10, 64)
	if err != nil {
		p.fail(errors.New("a length is missing or too great"))
	}
	return n
}

func (p *parser) quoted() string {
	p.expect('"')
	text, rest, closed := strings.Cut(p.rest, `"`)
	p.rest = rest
	if !closed {
		p.unexpected()
	}
	return text
}

// signature reads types, each followed by its place in the frame, and drops the
// first parameters.
func (p *parser) signature(hidden int) *Signature {
	var types []*Type
	for p.rest != "" && p.peek() != '>' {
		before := len(p.rest)
		types = append(types, p.parseType(false))
		p.digits()
		if len(p.rest) == before {
			p.unexpected()
		}
	}
	if len(types) <= hidden {
		p.unexpected()
		return nil
	}
	return &Signature{Result: types[0], Params: types[1+hidden:]}
}

// parseType reads a type. amongNames says that a field's name may follow it.
func (p *parser) parseType(amongNames bool) *Type {
	t := &Type{}
	if p.depth++; p.depth > MaxDepth {
		p.fail(errTooDeep)
	}
	isConst := p.qualifiers(t)
	code := p.peek()
	if p.rest != "" && strings.IndexByte(`"})]>0123456789`, code) < 0 { // a vector is encoded as nothing
		p.unqualified(t, amongNames)
	}
	p.depth--

	if isConst { // clang moves it to the front, from the innermost pointee
		pointee := t
		for pointee.Kind == Pointer {
			pointee = pointee.Elem
		}
		pointee.Const = true
	}
	t.layout = mix(uint64(code), t.Length)
	if t.Kind == Array || t.Kind == Atomic {
		t.layout = mix(t.layout, t.Elem.layout)
	}
	for _, f := range t.Fields {
		t.layout = mix(t.layout, f.Type.layout)
	}
	return t
}

// mix is a step of the FNV-1a hash, on a whole word and with a rotation.
func mix(hash, word uint64) uint64 { return ((hash<<5 | hash>>59) ^ word) * 0x100000001b3 }

func (p *parser) qualifiers(t *Type) (isConst bool) {
	for {
		switch word := passing[p.peek()]; {
		case p.accept('r'):
			isConst = true
		case word == "":
			return isConst
		default:
			p.rest = p.rest[1:]
			if !strings.Contains(" "+t.Passing, " "+word) {
				t.Passing += word
			}
		}
	}
}

func (p *parser) unqualified(t *Type, amongNames bool) {
	switch name := scalars[p.peek()]; {
	case name != "":
		t.Kind, t.Name, p.rest = Scalar, name, p.rest[1:]
	case p.accept('*'):
		t.Kind, t.Elem = Pointer, &Type{Kind: Scalar, Name: "char"}
	case p.accept('^'):
		if p.accept('?') {
			t.Kind, t.Name = Scalar, unknownFunction
		} else {
			t.Kind, t.Elem = Pointer, p.parseType(amongNames)
		}
	case p.accept('@'):
		p.object(t, amongNames)
	case p.accept('['):
		t.Kind, t.Length = Array, p.number()
		t.Elem = p.parseType(false)
		p.expect(']')
	case p.accept('b'):
		t.Kind, t.Length = BitField, p.number()
	case p.accept('{'):
		p.record(t, Struct, '}')
	case p.accept('('):
		p.record(t, Union, ')')
	case p.accept('A'):
		t.Kind, t.Elem = Atomic, p.parseType(amongNames)
	case p.accept('j'):
		if part := p.parseType(amongNames); part.Kind == Scalar {
			t.Kind, t.Name = Scalar, "_Complex "+part.Name
		}
	case p.accept('?'), p.accept(' '): // the space is a half-precision float
	default:
		p.unexpected()
	}
}

func (p *parser) object(t *Type, amongNames bool) {
	if p.accept('?') {
		t.Kind = Block
		if p.accept('<') {
			const hidden = 1 // the block itself
			t.Signature = p.signature(hidden)
			p.expect('>')
		}
		return
	}
	t.Kind = Object
	if p.peek() != '"' {
		return
	}
	before := p.rest
	text := p.quoted()
	if amongNames && p.rest != "" && strings.IndexByte(`"})`, p.rest[0]) < 0 {
		p.rest = before // a type follows, so that was the name of the next field
		return
	}
	name, protocols, _ := strings.Cut(text, "<")
	t.Name, t.Protocols = name, strings.FieldsFunc(protocols, func(r rune) bool { return r == '<' || r == '>' })
}

func (p *parser) record(t *Type, kind Kind, closer byte) {
	t.Kind, t.Name = kind, p.tag(closer)
	if p.accept('=') {
		named := p.peek() == '"'
		for p.rest != "" && p.peek() != closer {
			var f Field
			before := len(p.rest)
			if named {
				f.Name = p.quoted()
			}
			f.Type = p.parseType(named)
			if len(p.rest) == before {
				p.unexpected()
			}
			t.Fields = append(t.Fields, f)
		}
	}
	p.expect(closer)
}

// tag reads the name of a struct or a union. A template's arguments can hold
// brackets of any kind: function<void (int)>.
func (p *parser) tag(closer byte) string {
	depth, end := 0, 0
	for ; end < len(p.rest) && (depth > 0 || p.rest[end] != '=' && p.rest[end] != closer); end++ {
		switch p.rest[end] {
		case '<', '(':
			depth++
		case '>', ')':
			depth--
		}
	}
	name := p.rest[:end]
	p.rest = p.rest[end:]
	if name == "?" {
		return ""
	}
	return name
}
