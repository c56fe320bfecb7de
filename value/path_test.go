package value

import (
	"slices"
	"testing"
)

// FuzzParsePath checks that a path that parses is spelled as one that parses to the same steps.
func FuzzParsePath(f *testing.F) {
	for _, seed := range []string{".owner.scores[2]", `["a]\"b"].0`, "[spades][-1.5]", "[", ".a..b", "['x']", "[`\xff`]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path, err := ParsePath(text)
		if err != nil {
			return
		}
		var spelled string
		for _, step := range path {
			spelled += step.String()
		}
		if again, err := ParsePath(spelled); err != nil || !slices.Equal(again, path) {
			t.Errorf("%q is spelled %q, which gives %v and %v", text, spelled, again, err)
		}
	})
}
