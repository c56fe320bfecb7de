package lookup_test

import (
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/program"
)

func ExampleIndex() {
	p, err := program.Open("../examples/shop", image.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()
	index, err := lookup.NewIndex(p)
	if err != nil {
		log.Fatal(err)
	}
	results, err := index.Search("tot CART")
	if err != nil {
		log.Fatal(err)
	}
	report, err := results.Report(0, min(results.Len(), 2))
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range report.Symbols {
		fmt.Printf("%q\n", s.Marked)
	}
	// Output:
	// ["Shop." "Cart" "." "tot" "al() -> Swift.Int"]
	// ["method descriptor for Shop." "Cart" "." "tot" "al() -> Swift.Int"]
}

func search(index *lookup.Index, words string) []lookup.Symbol {
	results := must(index.Search(words))
	return must(results.Report(0, results.Len())).Symbols
}

func TestSearchPutsTheBestFirst(t *testing.T) {
	for _, test := range []struct{ file, words, want string }{
		{"shop", "cart", "class Shop.Cart"},
		{"shop", "cus", "class Shop.Customer"},
		{"shop", "Cart.total", "function Shop.Cart.total() -> Swift.Int"},
		{"shop", "Shop.Cart.total() -> Swift.Int", "function Shop.Cart.total() -> Swift.Int"},
		{"shop", "_$s4Shop4CartC5totalSiyFTq", "method descriptor method descriptor for Shop.Cart.total() -> Swift.Int"},
		{"shop", "0x4178", "function Shop.Cart.total() -> Swift.Int"},
		{"shop-stripped", "ITEM", "struct Shop.Item"},
		{"shop-stripped", "$s4Shop8CustomerCMa", "metadata accessor type metadata accessor for Shop.Customer"},
	} {
		found := search(must(lookup.NewIndex(opened.Program(t, "../examples/"+test.file))), test.words)
		if len(found) == 0 || string(found[0].Role)+" "+found[0].Display != test.want {
			t.Errorf("%q in %s: got %+v, want %s first", test.words, test.file, found[:min(1, len(found))], test.want)
		}
	}
}

func TestSearchAgreesWithAPlainFilter(t *testing.T) {
	p := opened.Program(t, testenv.CorpusFile(t, "Testing"))
	index, all := must(lookup.NewIndex(p)), find(p, nil)
	for _, words := range []string{"e", "Test", "ISSUE record", "..<", "no-such-name", "\xff"} {
		var got, want []string
		for _, s := range all {
			lacks := func(word string) bool { return !strings.Contains(strings.ToLower(s.Display), strings.ToLower(word)) }
			if !slices.ContainsFunc(strings.Fields(words), lacks) {
				want = append(want, s.Display)
			}
		}
		found := search(index, words)
		for _, s := range found {
			if strings.Join(s.Marked, "") != s.Display || len(s.Marked) < 2 {
				t.Errorf("%q: %s is marked as %q", words, s.Display, s.Marked)
			}
			if !s.Type {
				got = append(got, s.Display)
			}
		}
		slices.Sort(got)
		slices.Sort(want)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", words, diff)
		}
		start, end := len(found)/3, min(len(found)/3+20, len(found))
		if diff := cmp.Diff(found[start:end], must(must(index.Search(words)).Report(start, end)).Symbols); diff != "" {
			t.Errorf("%q: a page is not a part of the whole:\n%s", words, diff)
		}
	}
}

// Each source file that uses a C type may record it again.
func TestSearchListsACTypeOnce(t *testing.T) {
	index := must(lookup.NewIndex(opened.Program(t, testenv.CorpusFile(t, "Testing"))))
	types := slices.DeleteFunc(search(index, "__C._opaque_pthread_mutex_t"), func(s lookup.Symbol) bool { return !s.Type })
	if len(types) != 1 {
		t.Errorf("got %+v, want one type", types)
	}
}

func BenchmarkIndex(b *testing.B) {
	for name, path := range map[string]string{"swiftlint": testenv.CorpusFile(b, "swiftlint"), "pandoc": testenv.Tool(b, "pandoc")} {
		p := opened.Program(b, path)
		index := must(lookup.NewIndex(p))
		b.Run(name+"/build", func(b *testing.B) {
			for b.Loop() {
				must(lookup.NewIndex(p))
			}
		})
		for _, words := range []string{"e", "rule", "e t a i n", "text parse", "eeeeee", "nosuchname"} {
			b.Run(name+"/"+words, func(b *testing.B) {
				for b.Loop() {
					results := must(index.Search(words))
					must(results.Report(0, min(results.Len(), 12)))
				}
			})
		}
	}
}
