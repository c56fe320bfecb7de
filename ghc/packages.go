package ghc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/ghc/zcode"
	"github.com/bonnet/bonnet/image"
)

// A Package is a unit that is linked into an image, or that the image loads.
type Package struct {
	Name string `json:"name"`
	// Version is nil where the unit id has none: in main, and in the packages that are
	// wired into the compiler, such as base.
	Version      *string `json:"version"`
	Unit         string  `json:"unit"`
	Constructors int     `json:"constructors"` // The tables that the image itself holds.
}

// SplitUnit returns the name and version in a unit id such as "aeson-2.1.2.1-5Tt3".
func SplitUnit(unit string) (name, version string) {
	parts := strings.Split(unit, "-")
	for i, part := range parts {
		// Every word of a package's name has a letter.
		if i > 0 && part != "" && leadingVersion(part) == part {
			return strings.Join(parts[:i], "-"), part
		}
	}
	return unit, ""
}

// Packages returns, by name, the packages that the image's constructors, libraries and
// given symbols name. The result borrows nothing.
func (c *Catalog) Packages(symbols []image.Symbol) []Package {
	counts := map[string]int{}
	for _, constructor := range c.Constructors() {
		counts[constructor.Package]++
	}
	seen := map[string]bool{}
	for _, s := range symbols {
		// A package's symbols are many and start alike, so one of its closures is enough.
		start, _, _ := strings.Cut(s.Name, "_")
		if seen[start] || !strings.HasSuffix(s.Name, string(zcode.Closure)) {
			continue
		}
		if parsed, ok := zcode.Parse(s.Name); ok && parsed.Certain() {
			seen[start] = true
			counts[parsed.Package()] += 0
		}
	}
	for _, l := range c.libraries() {
		// A library's name has the version that a wired-in unit id lacks.
		if name, _ := SplitUnit(l.unit); !l.isRuntime() && name != l.unit {
			counts[l.unit] += counts[name]
			delete(counts, name)
		}
	}
	packages := make([]Package, 0, len(counts))
	for unit := range counts {
		p := Package{Unit: strings.Clone(unit), Constructors: counts[unit]}
		name, version := SplitUnit(p.Unit)
		if p.Name = name; version != "" {
			p.Version = &version
		}
		packages = append(packages, p)
	}
	slices.SortFunc(packages, func(a, b Package) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), cmp.Compare(a.Unit, b.Unit))
	})
	return packages
}
