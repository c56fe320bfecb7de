package lookup_test

import (
	"fmt"
	"log"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
)

func Example() {
	p, err := program.Open("../examples/shop", image.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()
	report, err := lookup.Find(p, lookup.Query{Match: lookup.Name("Shop.Cart.total")})
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range report.Symbols {
		fmt.Printf("%s: %s\n", s.Role, s.Display)
	}
	// Output:
	// function: Shop.Cart.total() -> Swift.Int
	// method descriptor: method descriptor for Shop.Cart.total() -> Swift.Int
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func find(p *program.Program, match lookup.Matcher) []lookup.Symbol {
	return must(lookup.Find(p, lookup.Query{Match: match})).Symbols
}

func TestRegexpAgreesWithThePipeline(t *testing.T) {
	path := testenv.CorpusFile(t, "swiftlint")
	const expr = `Rule.*validate\(file`
	// swift-demangle 6.0.3 misprints names that have a suffix, so they are left out.
	pipeline := `llvm-nm -p --defined-only "$0" | grep ' _[$]s[^.]*$' | cut -d' ' -f3 | "$1" | grep -E "$2"`
	want := strings.Split(strings.TrimSpace(testenv.Output(t, "sh", "-c", pipeline, path, testenv.Tool(t, "swift-demangle"), expr)), "\n")
	var got []string
	for _, s := range find(opened.Program(t, path), must(lookup.Regexp(expr))) {
		if !strings.Contains(*s.Name, ".") {
			got = append(got, s.Display)
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("matches (-want +got):\n%s", diff)
	}
}

func TestRegexpSearchesBothNames(t *testing.T) {
	p := opened.Program(t, "../examples/shop")
	all := find(p, nil)
	for _, expr := range []string{`^\$s4Shop.*Tq$`, `Cart\.(add|total)`, `(?i)CUSTOMER.*name`, `^main$`} {
		re := regexp.MustCompile(expr)
		want := slices.DeleteFunc(slices.Clone(all), func(s lookup.Symbol) bool {
			return !re.MatchString(s.Display) && !re.MatchString(*s.Name)
		})
		if diff := cmp.Diff(want, find(p, must(lookup.Regexp(expr)))); diff != "" || len(want) == 0 {
			t.Errorf("%s has %d matches (-want +got):\n%s", expr, len(want), diff)
		}
	}
}

func TestNames(t *testing.T) {
	source := `
		public func greet(_ n: Int) { let f = { print(n) }; f() }
		public func greet(_ s: String) {}
		public func greeting() {}
		public final class Config { public static let shared = Config(); private func hide() {} }
		extension Int { public func doubled() -> Int { self * 2 } }
		public struct Box<T> { public subscript(i: Int) -> Int { i } }`
	for _, target := range []testenv.Target{testenv.LinuxAMD64, testenv.MacARM64} {
		fixture := testenv.Fixture{Text: map[string]string{"app.swift": source}, Kind: testenv.Library, Target: target}
		p := opened.Program(t, testenv.Build(t, fixture))
		for name, want := range map[string][]lookup.Role{
			"App.greet":                  {lookup.Function, lookup.Function},
			"App.greet(Swift.Int) -> ()": {lookup.Function},
			"$s3App5greetyySSF":          {lookup.Function},
			"_$s3App5greetyySSF":         {lookup.Function},
			"App.Config.shared":          {lookup.PropertyAccessor, lookup.PropertyAccessor, lookup.Variable},
			"App.Config.hide":            {lookup.Function},
			"App.Config.deinit":          {lookup.Function, lookup.Function},
			"Swift.Int.doubled":          {lookup.Function},
			"App.Box.subscript":          {lookup.PropertyAccessor, lookup.PropertyDescriptor},
			"App.Box":                    {lookup.MetadataAccessor, lookup.TypeDescriptor},
			"greet":                      nil,
			"App":                        nil,
		} {
			var got []lookup.Role
			for _, s := range find(p, lookup.Name(name)) {
				got = append(got, s.Role)
			}
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Errorf("%s: %s is %q, want %q", target, name, got, want)
			}
		}
	}
}

// The unstripped build is the oracle: a stripped one may know less than it, but
// must never put an address in another function.
func TestStrippedAddressesAreNeverMisnamed(t *testing.T) {
	for _, target := range testenv.ThinTargets() {
		t.Run(target.String(), func(t *testing.T) {
			fixture := testenv.Fixture{Sources: []string{"../examples/shop.swift"}, Target: target}
			whole := opened.Program(t, testenv.Build(t, fixture))
			fixture.Strip = true
			stripped := opened.Program(t, testenv.Build(t, fixture))

			const slide = 0x7000_0000_0000
			var addresses, slid []memory.Address
			for _, s := range must(whole.Image.Symbols()) {
				for offset := range memory.Address(2) {
					if s.Code {
						addresses, slid = append(addresses, s.Address+offset), append(slid, s.Address+offset+slide)
					}
				}
			}
			truth := must(lookup.Addresses(whole, addresses, whole.Image.Base)).Addresses
			report := must(lookup.Addresses(stripped, slid, stripped.Image.Base+slide))
			for i, got := range report.Addresses {
				want := truth[i].Symbol
				switch {
				case got.Symbol == nil && !strings.HasPrefix(got.Reason, "in "):
					t.Errorf("%s is %q", got.Address, got.Reason)
				case got.Symbol != nil && (want == nil || got.Symbol.Address != want.Address || *got.Offset != *want.Offset):
					t.Errorf("%s is in %s, want %v", got.Address, got.Symbol.Display, want)
				}
			}
			if named := len(report.Symbols); named < 20 || named == len(addresses) {
				t.Errorf("%d of %d addresses have a name", named, len(addresses))
			}
		})
	}
}

func BenchmarkRegexp(b *testing.B) {
	path := testenv.CorpusFile(b, "swiftlint")
	for b.Loop() {
		p := must(program.Open(path, image.Options{}))
		find(p, must(lookup.Regexp(`Rule.*validate`)))
		if err := p.Close(); err != nil {
			b.Fatal(err)
		}
	}
}
