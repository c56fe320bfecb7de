package diff

import (
	"fmt"

	"github.com/bonnet/bonnet/dump"
	"github.com/bonnet/bonnet/ghc"
)

// A constructor is one of Haskell's.
type constructor struct {
	*dump.Constructor
	isExported bool
}

// compareConstructors compares the closures of Haskell's constructors, which GHC
// compiles into every module that can see them.
func compareConstructors(older, newer []*constructor) (changes []Change) {
	byName := matcher[constructor]{
		key: func(c *constructor) string {
			name, _ := ghc.SplitUnit(c.Package)
			return name + ":" + c.Name
		},
		content: func(c *constructor) string { return fmt.Sprint(c.Tag, c.Pointers, c.NonPointers) },
	}
	byName.match(older, newer, func(was, is *constructor) {
		if was == nil || is == nil {
			return
		}
		add := func(kind, text string, regression bool, from, to int64) {
			c := Change{Aspect: Layout, Kind: kind, Subject: is.Name, Text: text, Regression: regression, Breaks: was.isExported}
			c.measure(from, to)
			changes = append(changes, c)
		}
		if was.Size != is.Size {
			verb, text := growth(int64(was.Size), int64(is.Size))
			add("size_"+verb, text, is.Size > was.Size, int64(was.Size), int64(is.Size))
		}
		if was.Pointers != is.Pointers {
			text := fmt.Sprintf("its pointers went from %d to %d", was.Pointers, is.Pointers)
			add("pointers_changed", text, is.Pointers > was.Pointers, int64(was.Pointers), int64(is.Pointers))
		}
		if was.Tag != is.Tag {
			add("case_renumbered", fmt.Sprintf("its tag went from %d to %d", was.Tag, is.Tag), true, int64(was.Tag), int64(is.Tag))
		}
	})
	return changes
}
