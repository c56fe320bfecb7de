package metadata

import (
	"slices"
	"testing"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// declaredTypes lists the types of all fields and superclasses.
func declaredTypes(c *Catalog) (types []*demangle.Node) {
	for _, t := range c.Types {
		for _, f := range t.Nominal.Fields {
			types = append(types, f.Type)
		}
		if t.Nominal.Class != nil {
			types = append(types, t.Nominal.Class.Superclass)
		}
	}
	return slices.DeleteFunc(types, func(t *demangle.Node) bool { return t == nil })
}

// TestAccessorsGiveWhatTheirSymbolsSpell follows accessors as if the files were
// stripped, and compares with the symbols.
func TestAccessorsGiveWhatTheirSymbolsSpell(t *testing.T) {
	recovered, total := 0, 0
	for _, name := range []string{"ExpoModulesCore-release", "ExpoModulesCore-debug", "Testing", "libswift_Concurrency.dylib", "swiftlint"} {
		entry := testenv.CorpusNamed(t, name)
		for _, arch := range entry.Archs {
			img, err := image.Open(entry.Path, image.Options{Arch: arch})
			if err != nil {
				t.Fatal(err)
			}
			defer img.Close()
			unnamed, unfollowed := newCatalog(img, code.NewLinkage(img)), newCatalog(img, code.NewLinkage(img))
			unnamed.accessorNames = func() map[memory.Address]string { return nil }
			unfollowed.accessorType = nil
			spelled, followed := declaredTypes(Read(img, code.NewLinkage(img))), declaredTypes(unnamed.read())
			for i, bare := range declaredTypes(unfollowed.read()) {
				if Unwrap(bare).Kind != demangle.AccessorFunctionReference {
					continue
				}
				if total++; Unwrap(followed[i]).Kind == demangle.AccessorFunctionReference {
					t.Logf("%s %s: not recovered: %s", name, arch, spelled[i])
					continue
				}
				if recovered++; essence(followed[i]) != essence(spelled[i]) {
					t.Errorf("%s %s: got %s, want %s", name, arch, followed[i], spelled[i])
				}
			}
		}
	}
	t.Logf("recovered %d of %d", recovered, total)
	if recovered < total*3/5 {
		t.Error("too few were recovered")
	}
}

// essence leaves out what only one side may know: the discriminators of private
// types, the protocols of associated types, and an explicit "borrowing".
func essence(t *demangle.Node) string {
	return Rewrite(t, func(n *demangle.Node) *demangle.Node {
		switch n.Kind {
		case demangle.PrivateDeclName:
			return n.Child(1)
		case demangle.Shared:
			return Unwrap(n.Child(0))
		case demangle.DependentAssociatedTypeRef:
			return node(n.Kind, n.Child(0))
		}
		return n
	}).String()
}
