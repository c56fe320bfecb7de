package demangle

import (
	"errors"
	"hash/maphash"
	"io"
	"unsafe"
)

// A Filter copies text and replaces the mangled names in it, as swift-demangle
// does with its standard input. The zero value is ready to use.
//
// A name starts at any of Swift's prefixes, even inside a word, and runs over
// letters, digits, '_', '$' and '.'. All other bytes pass through, as does a
// name of more than 256 KiB. A missing last newline is added.
type Filter struct {
	Listing

	// Foreign, if set, demangles other languages. It is offered each whole word
	// before that is searched for Swift names, and either appends the word's
	// replacement or returns false. It is called from several goroutines at once,
	// and must not keep word.
	Foreign func(dst []byte, word string) (out []byte, ok bool)
}

// Copy filters r to w until r ends. It writes what it has read before it waits
// for more, holds a bounded amount whatever the length of a line, and shares
// bulk input among the cores, keeping its order.
func (f *Filter) Copy(w io.Writer, r io.Reader) error {
	s := &stream{filter: f, source: chunker{r: r}, sink: w}
	s.turn.L = &s.writing
	s.work()
	s.workers.Wait()
	if s.err != nil || errors.Is(s.source.err, io.EOF) {
		return s.err
	}
	return s.source.err
}

// spillSize is how much output a rewriter holds before it writes some. Names can
// expand so much that a chunk's size alone does not bound its output.
const spillSize = 4 * chunkSize

// A rewriter replaces the names in one chunk after another.
type rewriter struct {
	filter    *Filter
	demangler Demangler
	out       []byte

	// spill writes out early, and reports whether to go on.
	spill   func([]byte) bool
	stopped bool

	// recent holds names that are already in out, by hash. A disassembly or a
	// profile names the same few functions many times in a row.
	recent [256]replacement
	seed   maphash.Seed
}

// A replacement says that out[start:end] is the text for a name in the chunk.
type replacement struct {
	name       string
	start, end int
}

// rewrite returns the chunk's output, less any that it spilled.
func (w *rewriter) rewrite(c chunk) []byte {
	w.restart()
	w.out = append(w.out, c.verbatim...)
	if w.filter.Foreign == nil {
		w.replaceSwift(c.text)
	} else {
		w.replaceAll(c.text)
	}
	return w.out
}

func (w *rewriter) restart() {
	w.out = w.out[:0]
	clear(w.recent[:])
}

func (w *rewriter) spillIfFull() {
	if len(w.out) >= spillSize {
		w.stopped = !w.spill(w.out)
		w.restart()
	}
}

// replaceAll offers each word to Foreign, and what it leaves to replaceSwift.
func (w *rewriter) replaceAll(text []byte) {
	var foreign []byte
	done := 0
	for start := 0; start < len(text) && !w.stopped; start++ {
		end := nameEnd(text, start)
		if end == start {
			continue
		}
		if out, ok := w.filter.Foreign(foreign[:0], borrow(text[start:end])); ok {
			w.replaceSwift(text[done:start])
			w.out = append(w.out, out...)
			w.spillIfFull()
			foreign, done = out, end
		}
		start = end
	}
	w.replaceSwift(text[done:])
}

func (w *rewriter) replaceSwift(text []byte) {
	finder := newNameFinder(text)
	for done := 0; done < len(text) && !w.stopped; {
		start, end := finder.next(done)
		w.out = append(w.out, text[done:start]...)
		if start < end {
			w.replace(borrow(text[start:end]))
		}
		done = end
	}
}

func (w *rewriter) replace(name string) {
	known := &w.recent[maphash.String(w.seed, name)%uint64(len(w.recent))]
	if known.name == name {
		w.out = append(w.out, w.out[known.start:known.end]...)
	} else {
		start := len(w.out)
		w.out = w.demangler.AppendListing(w.out, name, &w.filter.Listing)
		*known = replacement{name, start, len(w.out)}
	}
	w.spillIfFull()
}

// borrow views b as a string, which is valid until the next chunk is read.
func borrow(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
