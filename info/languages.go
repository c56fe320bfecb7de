package info

import (
	"bytes"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/ghc"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/optional"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/objc"
)

// A Language is one that the image shows signs of. Plain C leaves none.
type Language struct {
	Name    string  `json:"name"`
	Version *string `json:"version"` // Of its compiler.
	// Basis says where the version was read, or why it is unknown. It is empty
	// for the languages whose version is not looked for.
	Basis string `json:"basis"`
}

// evidence is what an image shows of how it was made.
type evidence struct {
	*image.Image
	objc     *objc.Catalog
	comments []string
	mangled  map[names.Language]bool // Among its symbols and imports.
	haskell  *ghc.Catalog
}

func gather(img *image.Image, symbols []image.Symbol, imports []image.Import) *evidence {
	e := &evidence{Image: img, comments: readComments(img), mangled: make(map[names.Language]bool)}
	var demangler names.Demangler
	note := func(name string) {
		// A C++ name that is static says little: swiftrt.o puts some in every Swift program.
		if language := names.LanguageOf(name); language != names.Unknown && !e.mangled[language] && !isStatic(name) {
			_, e.mangled[language] = demangler.Append(nil, name) // A C name may merely look mangled.
		}
	}
	for _, s := range symbols {
		note(s.Name)
	}
	for _, imported := range imports {
		note(imported.Name)
	}
	return e
}

func isStatic(name string) bool {
	return strings.HasPrefix(name, "_ZL") || strings.HasPrefix(name, "_ZN12_GLOBAL__N_")
}

// readComments returns the distinct strings of .comment.
func readComments(img *image.Image) []string {
	const maxComments = 64
	comments := []string{}
	section := img.Section(".comment")
	if section == nil {
		return comments
	}
	for text := range bytes.SplitSeq(img.Contents(section), []byte{0}) {
		if len(text) > 0 && len(comments) < maxComments && !slices.Contains(comments, memory.String(text)) {
			comments = append(comments, string(text))
		}
	}
	return comments
}

func (e *evidence) languages() []Language {
	languages := []Language{}
	if e.mangled[names.Swift] || e.hasSection("swift5_", "__swift") {
		languages = append(languages, e.swift())
	}
	if e.haskell != nil {
		languages = append(languages, Language{names.Haskell.String(), optional.Of(e.haskell.Version), e.haskell.VersionBasis})
	} else if e.mangled[names.Haskell] {
		languages = append(languages, Language{Name: names.Haskell.String()})
	}
	if e.hasObjCClass() {
		languages = append(languages, Language{Name: "Objective-C"})
	}
	if e.mangled[names.CPlusPlus] {
		languages = append(languages, Language{Name: names.CPlusPlus.String()})
	}
	if version := versionAfter("rustc version ", e.comments...); version != "" {
		languages = append(languages, Language{names.Rust.String(), &version, "from .comment"})
	} else if e.mangled[names.Rust] {
		languages = append(languages, Language{Name: names.Rust.String()})
	}
	if e.hasSection(".go.buildinfo", "__go_buildinfo") {
		languages = append(languages, Language{Name: "Go"})
	}
	return languages
}

// hasSection reports whether a section with contents has one of the prefixes.
func (e *evidence) hasSection(prefixes ...string) bool {
	return slices.ContainsFunc(e.Sections, func(s *image.Section) bool {
		return s.Size > 0 && slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s.Name, prefix) })
	})
}

// hasObjCClass looks past the Swift classes, which are in the list too.
func (e *evidence) hasObjCClass() bool {
	return slices.ContainsFunc(e.objc.Classes, func(c *objc.Class) bool { return !c.IsSwift })
}
