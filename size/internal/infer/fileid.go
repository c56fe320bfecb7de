package infer

import (
	"bytes"
	"path"
	"strings"
	"unicode"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/swift/demangle"
)

// fileAnchors finds the modules that declare no types, by the #fileID strings that their
// functions pass to fatalError and the like. For any other module such a string is poor
// evidence, as inlining carries it into the module's users.
func (s *survey) fileAnchors(anchors []anchor) (found []anchor) {
	settled := loadedModules(s.Image)
	for _, a := range anchors {
		settled[a.module] = true
	}
	before := anchor{function: -1}
	for i := 0; i <= len(anchors); i++ {
		after := anchor{function: len(s.functions)}
		if i < len(anchors) {
			after = anchors[i]
		}
		for f := before.function + 1; f < after.function && (before.module != after.module || len(anchors) == 0); f++ {
			module := ""
			references(s.Image, s.functions[f], func(addr memory.Address, isCall bool) {
				if isCall {
					return
				}
				if m := fileIDModule(s.Image, addr); m != "" && !settled[m] {
					module = m
				}
			})
			if module != "" {
				found = append(found, anchor{f, module})
			}
		}
		before = after
	}
	return found
}

// fileIDModule returns the module in a string at addr of the form "Module/File.swift", or "".
func fileIDModule(img *image.Image, addr memory.Address) string {
	const longest = 256
	view, err := img.View(addr - 1)
	if err != nil || view[0] != 0 { // The tail of a longer path will not do.
		return ""
	}
	text, _, _ := bytes.Cut(view[1:min(len(view), longest)], []byte{0})
	module, file, _ := strings.Cut(memory.String(text), "/")
	isPunctuation := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if !strings.HasSuffix(file, ".swift") || strings.Contains(file, "/") || strings.ContainsFunc(module, isPunctuation) {
		return ""
	}
	return module
}

// loadedModules returns the modules that img imports from, or whose names its libraries have.
func loadedModules(img *image.Image) map[string]bool {
	modules := map[string]bool{"Swift": true}
	for _, d := range img.Dependencies {
		name, _, _ := strings.Cut(path.Base(d.Name), ".")
		modules[strings.TrimPrefix(strings.TrimPrefix(name, "lib"), "swift")] = true
	}
	imports, _ := img.Imports() // A file that has gone fails the next read too.
	var demangler demangle.Demangler
	for _, symbol := range imports {
		if demangle.IsMangled(symbol.Name) {
			demangler.Reset()
			if tree, err := demangler.Parse(symbol.Name); err == nil && !modules[names.OwnerOf(tree).Module] {
				modules[strings.Clone(names.OwnerOf(tree).Module)] = true
			}
		}
	}
	return modules
}
