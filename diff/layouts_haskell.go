package diff

import (
	"fmt"

	"github.com/bonnet/bonnet/dump"
	"github.com/bonnet/bonnet/ghc"
)

// compareConstructors compares the closures of Haskell's constructors, which GHC
// compiles into every module that can see them.
func compareConstructors(older, newer *shape) (changes []Change) {
	byName := matcher[dump.Constructor]{
		key: func(c *dump.Constructor) string {
			name, _ := ghc.SplitUnit(c.Package)
			return name + ":" + c.Name
		},
		content: func(c *dump.Constructor) string { return fmt.Sprint(c.Tag, c.Pointers, c.NonPointers) },
	}
	byName.match(older.constructors, newer.constructors, func(was, is *dump.Constructor) {
		if was == nil || is == nil {
			return
		}
		add := func(kind, text string, regression bool, from, to int64) {
			c := Change{Aspect: Layout, Kind: kind, Subject: is.Name, Text: text, Regression: regression, Breaks: older.exports.addresses[was.Address]}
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
