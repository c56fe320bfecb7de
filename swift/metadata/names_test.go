package metadata_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// Metadata keeps no discriminator and no generic signature in a name. It may not
// tell the module of a conformance, nor whether the table of an imported generic
// type is a pattern.
var (
	privateName = regexp.MustCompile(`\(([^() ]+) in _[0-9A-F]{32}\)`)
	forgotten   = regexp.MustCompile(`<[^<>]*>| in (?:\w+|\(unknown module\))$| pattern\b`)
)

func essence(tree *demangle.Node) string {
	printed, _ := demangle.Options{NoSugar: true}.Append(nil, tree)
	text := privateName.ReplaceAllString(strings.ReplaceAll(string(printed), "->", "→"), "$1")
	for forgotten.MatchString(text) {
		text = forgotten.ReplaceAllString(text, "")
	}
	return strings.Join(strings.Fields(text), " ")
}

// TestNamesAreTheCompilers checks the names that metadata gives against the
// symbols that the compiler wrote at the same addresses.
func TestNamesAreTheCompilers(t *testing.T) {
	paths := map[string]string{}
	for _, name := range []string{"swiftlint", "ExpoModulesCore-release", "Testing"} {
		paths[name] = testenv.CorpusFile(t, name)
	}
	paths["shop"] = "../../examples/shop"
	for name, path := range paths {
		t.Run(name, func(t *testing.T) {
			img := opened.Image(t, path)
			symbols, err := img.Symbols()
			if err != nil {
				t.Fatal(err)
			}
			written := map[memory.Address][]*demangle.Node{}
			for _, s := range symbols {
				if tree, err := demangle.Parse(s.Name); err == nil {
					written[s.Address] = append(written[s.Address], tree)
				}
			}
			names, exact := metadata.Read(img, code.NewLinkage(img)).Names(), 0
			for _, recovered := range names {
				got, trees := essence(recovered.Tree), written[recovered.Address]
				switch {
				case slices.ContainsFunc(trees, func(tree *demangle.Node) bool { return essence(tree) == got }):
					exact++
				case len(trees) == 0 || slices.ContainsFunc(trees, func(tree *demangle.Node) bool { return isInexact(got, tree) }):
				default:
					t.Errorf("%s is\n%s, not\n%s", recovered.Address, essence(trees[0]), got)
				}
			}
			t.Logf("%d names, %d of them as the compiler wrote them", len(names), exact)
			if exact < len(names)/2 {
				t.Error("too few names could be checked")
			}
		})
	}
}

// isInexact reports whether the metadata cannot spell a symbol, so that only the
// kind of symbol can be compared.
func isInexact(recovered string, written *demangle.Node) bool {
	text := written.String()
	unnamed := strings.Contains(recovered, " in slot ") || strings.Contains(recovered, "(override of ")
	for _, kind := range []string{"protocol witness for ", "async function pointer to ", "method descriptor for "} {
		if strings.Contains(recovered, kind) != strings.Contains(text, kind) {
			return false
		}
	}
	return unnamed || strings.Contains(text, " #")
}
