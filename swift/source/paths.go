package source

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// A Named is a type or a protocol of an image, with the name that a person gives it.
type Named struct {
	Context *metadata.Context
	Path    string // its [PlainPath]
	Ordinal string // "#2", if others have the same path, as private types may
}

// String returns the name that tells n from all the others of its image.
func (n Named) String() string { return n.Path + n.Ordinal }

// Names lists a catalog's types and then its protocols. A C type is listed once,
// however often it is recorded.
func Names(catalog *metadata.Catalog) []Named {
	list := make([]Named, 0, len(catalog.Types)+len(catalog.Protocols))
	namesakes := make(map[string][]int, cap(list))
	for _, c := range slices.Concat(catalog.Types, catalog.Protocols) {
		path := PlainPath(c.Tree)
		same := namesakes[path]
		if same != nil && (c.Module() == metadata.ForeignModule || list[same[0]].Context == c) {
			continue
		}
		namesakes[path] = append(same, len(list))
		list = append(list, Named{Context: c, Path: path})
	}
	for _, same := range namesakes {
		if len(same) == 1 {
			continue
		}
		for n, i := range same {
			list[i].Ordinal = "#" + strconv.Itoa(n+1)
		}
	}
	return list
}

// PlainPath is [metadata.Path] as a person would type it: without discriminators,
// backticks, or the functions around a local type. It borrows nothing from n.
func PlainPath(n *demangle.Node) string {
	for n = metadata.Unbound(n); n != nil && n.Kind != demangle.Module && !metadata.IsDeclaration(n); {
		if n.Kind == demangle.Extension {
			n = metadata.Unbound(n.Child(1))
		} else {
			n = n.Child(0)
		}
	}
	switch {
	case n == nil:
		return ""
	case n.Kind == demangle.Module:
		return strings.Clone(n.Text)
	}
	name, _ := Name(n.Child(1))
	return PlainPath(n.Child(0)) + "." + Unquote(name)
}

// Unquote returns an identifier without its backticks. The mangling keeps the
// spaces of such a name as no-break ones, so they become plain again.
func Unquote(name string) string {
	return strings.ReplaceAll(strings.Trim(name, "`"), "\u00a0", " ")
}

// WithoutDiscriminators turns "App.(Box in _1F2E)" into "App.Box".
func WithoutDiscriminators(path string) string {
	parts := strings.Split(path, ".")
	for i, part := range parts {
		if private, ok := strings.CutPrefix(part, "("); ok {
			parts[i], _, _ = strings.Cut(private, " in ")
		}
	}
	return strings.Join(parts, ".")
}
