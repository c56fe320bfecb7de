// Package ghc reads what GHC leaves in a binary, with or without symbols: its
// version, the flavour of its runtime, and its constructors, types and packages.
package ghc

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// A Catalog describes an image that GHC built. It is safe for concurrent use. Its
// methods read the image when first called, and so belong under [memory.Guard].
type Catalog struct {
	Version      string // Such as "9.6.6"; "" if it is unknown.
	VersionBasis string // Where Version was read, or why it is unknown.

	// Runtime is nil if the image neither holds nor names one, as in most libraries.
	Runtime *Runtime

	image        *image.Image
	constructors func() []*Constructor
}

// A Runtime is one build of GHC's runtime system.
type Runtime struct {
	Threaded bool `json:"threaded"`
	Debug    bool `json:"debug"`
	Profiled bool `json:"profiled"` // Closures and info tables are then laid out otherwise.
	Shared   bool `json:"shared"`   // It is a library of its own.
}

// String describes the runtime's flavour, as in "threaded, statically linked".
func (r Runtime) String() string {
	text := "non-threaded"
	if r.Threaded {
		text = "threaded"
	}
	if r.Debug {
		text += ", debug"
	}
	if r.Profiled {
		text += ", profiled"
	}
	if r.Shared {
		return text + ", dynamically linked"
	}
	return text + ", statically linked"
}

// Strings of the runtime, each of which it prints beside a fact about itself.
const (
	versionFormat = "    (GHC version %s for %s)\n" // RtsMessages.c
	wayLabel      = "RTS way"                       // RtsUtils.c, for +RTS --info
)

// Read returns the catalog of img, or nil if that shows no sign of GHC.
func Read(img *image.Image) *Catalog {
	c := &Catalog{image: img}
	c.constructors = sync.OnceValue(c.findConstructors)
	hasLibrary := c.readLibraryNames()
	hasRuntime := !hasLibrary && c.readRuntime()
	if hasComment := c.readComment(); !hasLibrary && !hasRuntime && !hasComment {
		return nil
	}
	if c.Version == "" {
		c.VersionBasis = "neither its runtime, .comment nor the name of a library gives it"
	}
	return c
}

func (c *Catalog) noteVersion(version, basis string) {
	if c.Version == "" && isVersion(version) {
		c.Version, c.VersionBasis = strings.Clone(version), basis
	}
}

// libraries returns the Haskell libraries that the image is or loads. Their files
// have names such as libHSrts-1.0.2_thr-ghc9.6.6.so.
func (c *Catalog) libraries() (found []library) {
	for _, d := range append([]image.Dependency{{Name: c.image.InstallName}}, c.image.Dependencies...) {
		name, ok := strings.CutPrefix(d.Name[strings.LastIndexByte(d.Name, '/')+1:], "libHS")
		if at := strings.LastIndex(name, "-ghc"); ok && at > 0 {
			found = append(found, library{name[:at], leadingVersion(name[at+len("-ghc"):])})
		}
	}
	return found
}

type library struct{ unit, compiler string }

func (l library) isRuntime() bool {
	return l.unit == "rts" || strings.HasPrefix(l.unit, "rts-") || strings.HasPrefix(l.unit, "rts_")
}

func (c *Catalog) readLibraryNames() bool {
	libraries := c.libraries()
	for _, l := range libraries {
		c.noteVersion(l.compiler, "from the names of its libraries")
		if l.isRuntime() {
			c.Runtime = runtimeOf(l.unit)
			c.Runtime.Shared = true
		}
	}
	return len(libraries) > 0
}

func (c *Catalog) readComment() bool {
	section := c.image.Section(".comment")
	if section == nil {
		return false
	}
	for text := range bytes.SplitSeq(c.image.Contents(section), []byte{0}) {
		if version, ok := strings.CutPrefix(memory.String(text), "GHC "); ok {
			c.noteVersion(leadingVersion(version), "from .comment")
			return true
		}
	}
	return false
}

// readRuntime looks for a runtime that is linked in. The facts are strings among
// thousands, so each is found through the code that prints it.
func (c *Catalog) readRuntime() bool {
	// Searching all of the constants is slow, and needless in a Swift program.
	if c.image.Section("swift5_typeref") != nil || c.image.Section("__swift5_typeref") != nil {
		return false
	}
	format, ok := findString(c.image, versionFormat)
	if !ok {
		return false
	}
	c.noteVersion(stringUsedWith(c.image, format, isVersion), "from its runtime")
	if label, ok := findString(c.image, wayLabel); ok {
		if way := stringUsedWith(c.image, label, func(s string) bool { return strings.HasPrefix(s, "rts_") }); way != "" {
			c.Runtime = runtimeOf(way)
		}
	}
	return true
}

// runtimeOf reads the tags that end a name such as "rts_thr_debug".
func runtimeOf(way string) *Runtime {
	tags := strings.Split(way, "_")
	return &Runtime{Threaded: slices.Contains(tags, "thr"), Debug: slices.Contains(tags, "debug"), Profiled: slices.Contains(tags, "p")}
}

const versionCharacters = "0123456789."

func leadingVersion(s string) string {
	return strings.TrimRight(strings.TrimSuffix(s, strings.TrimLeft(s, versionCharacters)), ".")
}

func isVersion(s string) bool {
	return strings.Index(s, ".") > 0 && leadingVersion(s) == s
}
