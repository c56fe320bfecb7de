package container

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/image"
)

// chooseLibrary picks from an XCFramework: a device before a simulator, arm64
// before the rest, and iOS, then macOS, before other platforms.
func (b *bundle) chooseLibrary(arch string) choice {
	libraries := b.info.AvailableLibraries[:]
	slices.SortFunc(libraries, func(x, y library) int {
		return cmp.Or(y.preference()-x.preference(), strings.Compare(x.LibraryIdentifier, y.LibraryIdentifier))
	})
	for _, l := range libraries {
		if !l.supports(arch) {
			continue
		}
		if chosen, ok := b.child(l.LibraryIdentifier); ok {
			return chosen
		}
	}
	return b.lacks(errors.New("it holds no library for " + cmp.Or(arch, "arm64 or x86_64")))
}

func (l library) supports(arch string) bool {
	return slices.ContainsFunc(image.SlicesFor(arch), func(name string) bool {
		return slices.Contains(l.SupportedArchitectures[:], name)
	})
}

// preference scores a library so that each test outweighs all those after it.
func (l library) preference() (score int) {
	for _, good := range []bool{
		l.SupportedPlatformVariant == "",
		l.supports(string(image.ARM64)),
		l.SupportedPlatform == "ios",
		l.SupportedPlatform == "macos",
	} {
		score *= 2
		if good {
			score++
		}
	}
	return score
}
