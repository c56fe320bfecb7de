package demangle_test

import (
	"errors"
	"io"
	"testing"

	"github.com/bonnet/bonnet/swift/demangle"
)

// referents returns the trees that the references below point to, by offset.
func referents(t testing.TB) []*demangle.Node {
	var nodes []*demangle.Node
	for _, mangled := range []string{"1m3BoxV", "1m3BoxV4ItemO", "1m1PP"} {
		n, err := new(demangle.Demangler).ParseType(mangled, nil)
		if err != nil {
			t.Fatal(err)
		}
		nodes = append(nodes, n)
	}
	return append(nodes,
		&demangle.Node{Kind: demangle.Module, Text: "m"},
		&demangle.Node{Kind: demangle.AccessorFunctionReference, Index: 64},
		&demangle.Node{Kind: demangle.OpaqueTypeDescriptorSymbolicReference, Index: 0xAB},
		tree(demangle.Type, &demangle.Node{Kind: demangle.TypeSymbolicReference, Index: 0xCD}),
		&demangle.Node{Kind: demangle.UniqueExtendedExistentialTypeShapeSymbolicReference, Index: 0xEF},
		tree(demangle.Type),
	)
}

const (
	refBox       = "\x01\x00\x00\x00\x00"
	refItem      = "\x02\x01\x00\x00\x00"
	refProtocol  = "\x02\x02\x00\x00\x00"
	refModule    = "\x01\x03\x00\x00\x00"
	refAccessor  = "\x09\x04\x00\x00\x00"
	refOpaque    = "\x01\x05\x00\x00\x00"
	refAnonymous = "\x01\x06\x00\x00\x00"
	refShape     = "\x0A\x07\x00\x00\x00"
)

var symbolicTypes = []struct{ mangled, want string }{
	{refBox, "m.Box"},
	{refBox + "ySiG", "m.Box<Swift.Int>"},
	{refItem + "ySi_SSG", "m.Box<Swift.Int>.Item<Swift.String>"},
	{refItem + "ySi_G_AAt", "(m.Box<Swift.Int>.Item, m.Box.Item)"},
	{refBox + "ySiSiSHsyHCg_G", "m.Box<Swift.Int>"},
	{refBox + "ySiSHsyHCg_G", "m.Box"},
	{refProtocol + "_pSg", "m.P?"},
	{"1A" + refProtocol + "Qz", "A.m.P.A"},
	{refModule + "1CC", "m.C"},
	{"\xFF" + refAccessor, "accessor function at 64"},
	{refOpaque + "ySiQo__AAt", "(opaque type symbolic reference 0xAB.0, opaque type symbolic reference 0xAB.0)"},
	{refAnonymous + "ySi_SSG", "type symbolic reference 0xCD<Swift.Int, Swift.String>"},
	{refShape + "SiXj", "symbolic existential type (unique) 0xEF <Swift.Int>"},
	{"Si\x00ignored", "Swift.Int"},
}

// parseWithReferents parses a type, and fails the test if that changes a referent.
func parseWithReferents(t *testing.T, mangled string) (*demangle.Node, error) {
	nodes := referents(t)
	all := tree(demangle.TypeList, nodes...)
	before, _ := demangle.AppendTree(nil, all)
	n, err := new(demangle.Demangler).ParseType(mangled, func(ref demangle.SymbolicReference) (*demangle.Node, error) {
		return all.Child(int(ref.Offset)), nil
	})
	if after, _ := demangle.AppendTree(nil, all); string(after) != string(before) {
		t.Errorf("%q changed the resolver's trees to\n%s", mangled, after)
	}
	return n, err
}

func TestSymbolicReferences(t *testing.T) {
	for _, c := range symbolicTypes {
		if n, err := parseWithReferents(t, c.mangled); err != nil || n.String() != c.want {
			t.Errorf("%q: got %v, %v; want %s", c.mangled, n, err, c.want)
		}
	}
	for _, mangled := range []string{"", "SiSi", refBox[:4], refAccessor + "AA", "\x18\x00\x00\x00\x00\x00\x00\x00\x00"} {
		if n, err := parseWithReferents(t, mangled); !errors.Is(err, demangle.ErrSyntax) {
			t.Errorf("%q: got %v, %v; want a syntax error", mangled, n, err)
		}
	}
}

func TestResolverSeesReferenceAndItsErrorIsKept(t *testing.T) {
	var got demangle.SymbolicReference
	_, err := new(demangle.Demangler).ParseType("Say\x02\xFE\xFF\xFF\xFFG", func(ref demangle.SymbolicReference) (*demangle.Node, error) {
		got = ref
		return nil, io.ErrUnexpectedEOF
	})
	if want := (demangle.SymbolicReference{Kind: 2, Position: 4, Offset: -2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if !errors.Is(err, demangle.ErrUnresolved) || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
}

func FuzzParseType(f *testing.F) {
	for _, c := range symbolicTypes {
		f.Add(c.mangled)
	}
	f.Fuzz(func(t *testing.T, mangled string) {
		if n, err := parseWithReferents(t, mangled); (n == nil) == (err == nil) || len(n.String()) > demangle.MaxOutput {
			t.Fatalf("got %v, %v", n, err)
		}
	})
}
