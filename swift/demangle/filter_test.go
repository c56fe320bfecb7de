package demangle_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/bonnet/bonnet/swift/demangle"
)

func ExampleFilter() {
	var filter demangle.Filter
	if err := filter.Copy(os.Stdout, strings.NewReader("call $s4main1fyyF@PLT\n")); err != nil {
		fmt.Println(err)
	}
	// Output: call main.f() -> ()@PLT
}

func filtered(t testing.TB, filter *demangle.Filter, r io.Reader) string {
	t.Helper()
	var out strings.Builder
	if err := filter.Copy(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFilterFindsNames(t *testing.T) {
	for _, tc := range []struct{ in, want string }{
		{"", ""},
		{"no newline", "no newline\n"},
		{"a\n\n", "a\n\n"},
		{"_TtSi", "Swift.Int\n"},
		{"__TtSi x_TtSi $_TtSi\n", "_Swift.Int xSwift.Int $Swift.Int\n"},
		{"$sSiD _$sSiD __$sSiD $$sSiD sSiD\n", "Swift.Int Swift.Int _Swift.Int $Swift.Int sSiD\n"},
		{"$sSiD@PLT\r\n\x00\xff$sSiD\xc3\n", "Swift.Int@PLT\r\n\x00\xffSwift.Int\xc3\n"},
		{"$sSiN.1\n", "type metadata for Swift.Int with unmangled suffix \".1\"\n"},
		{"$s _T @__swiftmacro_ $sZZ_TtSi $0x10\n", "$s _T @__swiftmacro_ $sZZ_TtSi $0x10\n"},
	} {
		for _, r := range []io.Reader{strings.NewReader(tc.in), iotest.OneByteReader(strings.NewReader(tc.in)), iotest.DataErrReader(strings.NewReader(tc.in))} {
			if got := filtered(t, &demangle.Filter{}, r); got != tc.want {
				t.Errorf("%q from a %T gave %q, want %q", tc.in, r, got, tc.want)
			}
		}
	}
}

// filterByRegexp is the filter's specification, with no streaming.
func filterByRegexp(text string) string {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return regexp.MustCompile(`(_T|_?\$[sSe]|@__swiftmacro_)[\w$.]+`).ReplaceAllStringFunc(text, func(name string) string {
		if text, err := demangle.ToString(name, demangle.Options{}); err == nil && text != "" {
			return text
		}
		return name
	})
}

// raggedReader returns its text in reads of random sizes.
type raggedReader struct {
	*strings.Reader
	random *rand.Rand
}

func (r raggedReader) Read(p []byte) (int, error) {
	return r.Reader.Read(p[:min(len(p), 1+r.random.IntN(1<<r.random.IntN(20)))])
}

func TestFilterKeepsOrderHoweverInputIsCut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{" ", " ", "\n", "_", "$", "@", "T", "s", "$sSiN", "_TtSS", "@__swiftmacro_4main1a9stringifyfMf_"}
	var text strings.Builder
	for text.Len() < 2<<20 {
		text.WriteString(parts[random.IntN(len(parts))])
		if random.IntN(4) == 0 {
			fmt.Fprintf(&text, " $s4main6T%05dVN ", random.IntN(100000))
		}
	}
	want := filterByRegexp(text.String())
	for range 3 {
		if filtered(t, &demangle.Filter{}, raggedReader{strings.NewReader(text.String()), random}) != want {
			t.Fatal("the output differs from that of a regular expression over the whole input")
		}
	}
}

func TestFilterLongWords(t *testing.T) {
	const chunk = 256 << 10
	for slack := -20; slack <= 2; slack++ {
		word := strings.Repeat("a", 2*chunk+slack)
		for name, tc := range map[string]struct{ in, want string }{
			"name at the end of a word":    {word + "_$sSiD", word + "Swift.Int\n"},
			"macro after a word":           {word + "@__swiftmacro_SiD", word + "Swift.Int\n"},
			"name too long":                {"$s" + word + "_TtSi _TtSi", "$s" + word + "_TtSi Swift.Int\n"},
			"macro after a name too long":  {"$s" + word + "@__swiftmacro_SiD", "$s" + word + "Swift.Int\n"},
			"name too long ends the input": {"$s" + word, "$s" + word + "\n"},
		} {
			if got := filtered(t, &demangle.Filter{}, strings.NewReader(tc.in)); got != tc.want {
				t.Errorf("%s, %d bytes: the output ends in %q", name, len(tc.in), got[len(got)-40:])
			}
		}
	}
}

func TestFilterAnswersBeforeInputEnds(t *testing.T) {
	input, feed := io.Pipe()
	output, sink := io.Pipe()
	go func() { sink.CloseWithError(new(demangle.Filter).Copy(sink, input)) }()
	defer feed.Close()
	lines := bufio.NewScanner(output)
	for _, count := range []int{1, 100_000, 1} { // the second starts the further workers
		go feed.Write(bytes.Repeat([]byte("_TtSi\n"), count)) //nolint:errcheck // a failure stops the scanner
		for range count {
			if !lines.Scan() || lines.Text() != "Swift.Int" {
				t.Fatalf("got %q, %v", lines.Text(), lines.Err())
			}
		}
	}
}

// largestWrite notes the size of the largest write, and fails with err if that is set.
type largestWrite struct {
	size int
	err  error
}

func (w *largestWrite) Write(p []byte) (int, error) {
	w.size = max(w.size, len(p))
	return len(p), w.err
}

func TestFilterBoundsWhatItHolds(t *testing.T) {
	var w largestWrite
	filter := demangle.Filter{Listing: demangle.Listing{Expand: true}}
	if err := filter.Copy(&w, strings.NewReader(strings.Repeat("$sSiN ", 200_000))); err != nil {
		t.Fatal(err)
	}
	if w.size > 2<<20 {
		t.Errorf("held %d bytes of one line", w.size)
	}
}

func TestFilterReportsErrors(t *testing.T) {
	broken, text := errors.New("broken"), strings.Repeat("$sSiN\n", 1<<20)
	var filter demangle.Filter
	if err := filter.Copy(&largestWrite{err: broken}, strings.NewReader(text)); !errors.Is(err, broken) {
		t.Errorf("a failed write gave %v", err)
	}
	if err := filter.Copy(io.Discard, io.MultiReader(strings.NewReader(text), iotest.ErrReader(broken))); !errors.Is(err, broken) {
		t.Errorf("a failed read gave %v", err)
	}
}

func TestFilterOffersWordsToForeign(t *testing.T) {
	filter := demangle.Filter{Foreign: func(dst []byte, word string) ([]byte, bool) {
		rest, ok := strings.CutPrefix(word, "up_")
		return append(dst, strings.ToUpper(rest)...), ok
	}}
	got := filtered(t, &filter, strings.NewReader("<up_x_TtSi+4> setup_x _TtSi @__swiftmacro_SiD,up_y"))
	if want := "<X_TTSI+4> setup_x Swift.Int Swift.Int,Y\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func distinctNames(count int) []byte {
	var text []byte
	for i := range count {
		text = fmt.Appendf(text, "$s4main7T%06dV3runyySaySiGF _TtC4main7T%06d $sZ%d $sSi%dN\n", i, i, i, i)
	}
	return text
}

func TestFilterAllocatesNothingPerName(t *testing.T) {
	const lines = 50_000
	text := distinctNames(lines)
	filter := demangle.Filter{Listing: demangle.Listing{Classify: true}}
	allocations := testing.AllocsPerRun(1, func() {
		if err := filter.Copy(io.Discard, bytes.NewReader(text)); err != nil {
			t.Fatal(err)
		}
	})
	if allocations > lines/100 {
		t.Errorf("%v allocations for %d lines", allocations, lines)
	}
}

func BenchmarkFilter(b *testing.B) {
	text := distinctNames(50_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if err := new(demangle.Filter).Copy(io.Discard, bytes.NewReader(text)); err != nil {
			b.Fatal(err)
		}
	}
}

func FuzzFilter(f *testing.F) {
	f.Add("call _$s4main1fyyF@PLT; __TtC4main1A @__swiftmacro_4main1a9stringifyfMf_")
	f.Fuzz(func(t *testing.T, text string) {
		if got, want := filtered(t, &demangle.Filter{}, iotest.HalfReader(strings.NewReader(text))), filterByRegexp(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
