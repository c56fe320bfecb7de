package flow_test

import (
	"encoding/hex"
	"fmt"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/flow"
	"github.com/bonnet/bonnet/memory"
)

// flat is memory that starts at address 0.
type flat []byte

func (m flat) View(addr memory.Address) ([]byte, error) {
	if uint64(addr) >= uint64(len(m)) {
		return nil, &memory.UnmappedError{Address: addr}
	}
	return m[addr:], nil
}

func (m flat) Pointer(addr memory.Address) (memory.Pointer, error) {
	return memory.Pointer{}, &memory.UnmappedError{Address: addr}
}

func graph(arch image.Arch, text []byte) *flow.Graph {
	g := new(flow.Graph)
	g.Reset(arch, flat(text), code.Append(nil, arch, text, 0))
	return g
}

func amd64(words string) *flow.Graph {
	text, err := hex.DecodeString(strings.ReplaceAll(words, " ", ""))
	if err != nil {
		panic(err)
	}
	return graph(image.AMD64, text)
}

func spell(v flow.Value) string {
	text := [...]string{"unknown", "", "argument", "stack", "load", "result", "sum", "indexed", "masked", "merge"}[v.Op]
	if len(v.Operands()) > 0 {
		var operands []string
		for _, operand := range v.Operands() {
			operands = append(operands, spell(operand))
		}
		text += "(" + strings.Join(operands, ", ") + ")"
	}
	if v.Offset != 0 {
		text += fmt.Sprintf("%+d", v.Offset)
	}
	return text
}

func Example() {
	g := amd64("488b07 ff5048") // mov rax, [rdi]; call [rax+72]
	fmt.Println(spell(g.At(1).Target()))
	// Output: load(load(argument)+72)
}

func TestValueOfRAX(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a spill across a call", "55 4889e5 48897df8 ffd1 488b45f8 c3", "argument"},
		{"a slot through both pointers", "55 4889e5 48897df8 488b4424f8 c3", "argument"},
		{"a slot that a callee is lent", "55 4889e5 48897df8 488d7df8 ffd1 488b45f8 c3", "load(stack-16)"},
		{"a slot that is partly overwritten", "48897c24f8 c64424fa01 488b4424f8 c3", "load(stack-8)"},
		{"a call", "b801000000 ffd1 c3", "result"},
		{"a scaled index", "488b44f720 c3", "load(indexed(argument))"},
		{"two paths", "b801000000 7405 b802000000 c3", "merge(+1, +2)"},
		{"two paths that agree", "b801000000 7405 b801000000 c3", "+1"},
		{"copies around a loop", "4889f8 4889c3 ffd1 4889d8 75f6 c3", "argument"},
		{"a counter", "31c0 48ffc0 75fb c3", "merge(, unknown)+1"},
	} {
		g := amd64(c.text)
		if got := spell(g.At(len(g.Code) - 1).Register(code.RAX)); got != c.want {
			t.Errorf("%s: %s, want %s", c.name, got, c.want)
		}
	}
}

func TestJustStored(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a store, and one beside it", "48897718 48895720 c3", "argument"},
		{"a narrower store over it", "48897718 c6471a01 c3", "unknown"},
		{"a vector over it", "48897718 0f114710 c3", "unknown"},
		{"a call since", "4889fb 48897718 ffd1 4889df c3", "unknown"},
		{"a path around it", "7404 48897718 c3", "unknown"},
	} {
		g := amd64(c.text)
		end := g.At(len(g.Code) - 1)
		if got := spell(end.JustStored(end.Register(code.RDI).Plus(0x18))); got != c.want {
			t.Errorf("%s: %s, want %s", c.name, got, c.want)
		}
	}
}

func TestLoopDepth(t *testing.T) {
	for text, want := range map[string]string{
		"90 90 90 75fd 75fa c3": "012210", // nested
		"eb02 90 c3 ebfc":       "0000",   // a jump backwards that closes no loop
		"90 74fd 90 75fa c3":    "11110",  // two ways back to one header
	} {
		g, got := amd64(text), ""
		for i := range g.Code {
			got += fmt.Sprint(g.At(i).LoopDepth())
		}
		if got != want {
			t.Errorf("%s: %s, want %s", text, got, want)
		}
	}
}

func FuzzGraph(f *testing.F) {
	f.Add([]byte("\x55\x48\x89\xe5\x48\x89\x7d\xf8\xff\xd1\x48\x8b\x45\xf8\x75\xf0\xc3"), false)
	f.Add([]byte("\x48\x8d\x05\x09\x00\x00\x00\x48\x63\x0c\xb8\x48\x01\xc1\xff\xe1\xf0\xff\xff\xff"), false)
	f.Add([]byte("\xfd\x7b\xbf\xa9\x08\x00\x40\xf9\x00\x01\x3f\xd6\xc0\x03\x5f\xd6"), true)
	f.Fuzz(func(t *testing.T, text []byte, isARM bool) {
		arch := image.AMD64
		if isARM {
			arch = image.ARM64
		}
		g := graph(arch, text)
		for i := range g.Code {
			p := g.At(i)
			p.Target()
			p.Address()
			p.StackArgument(0)
			if v := p.Register(code.RAX); v.Op == flow.Argument && !v.Equal(p.Register(code.RAX)) && len(text) < 64 {
				t.Errorf("an argument differs from itself at %d", i)
			}
			if p.LoopDepth() > len(g.Code) {
				t.Errorf("more loops than instructions at %d", i)
			}
		}
	})
}
