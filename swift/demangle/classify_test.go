package demangle_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/swift/demangle"
)

type classifiedVector struct{ name, want string }

// classifiedVectors returns the vectors that the Swift project gives to its
// filter, with -classify.
func classifiedVectors(t *testing.T) []classifiedVector {
	data, err := os.ReadFile(filepath.Join(testenv.Vectors(t), "manglings.txt"))
	if err != nil {
		t.Fatal(err)
	}
	var vectors []classifiedVector
	for line := range strings.Lines(string(data)) {
		if name, want, ok := strings.Cut(line, "--->"); ok {
			vectors = append(vectors, classifiedVector{strings.TrimSpace(name), strings.TrimSpace(want)})
		}
	}
	return vectors
}

func TestFilterClassifiesVectors(t *testing.T) {
	filter := demangle.Filter{Listing: demangle.Listing{Classify: true}}
	for _, vector := range classifiedVectors(t) {
		if got := filtered(t, &filter, strings.NewReader(vector.name)); got != vector.want+"\n" {
			t.Errorf("%s\n got %swant %s", vector.name, got, vector.want)
		}
	}
}

func TestClassificationOfRealSymbols(t *testing.T) {
	names := corpusSymbols(t)
	answers := strings.Split(askOracle(t, names, "-classify"), "\n")
	classification := func(listing string) string {
		if !strings.HasPrefix(listing, "{") {
			return ""
		}
		marks, _, _ := strings.Cut(listing, "} ")
		return marks
	}
	var d demangle.Demangler
	for i, name := range withoutSuffixes(names) {
		if name != names[i] || answers[i] == name { // swift-demangle 6.0 is wrong, or too old
			continue
		}
		got := string(d.AppendListing(nil, name, &demangle.Listing{Classify: true}))
		if classification(got) != classification(answers[i]) {
			t.Fatalf("%s\n got %s\nwant %s", name, got, answers[i])
		}
	}
}
