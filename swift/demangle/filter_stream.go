package demangle

import (
	"hash/maphash"
	"io"
	"runtime"
	"sync"
)

const (
	// chunkSize is how much input one worker holds, and so the length of the
	// longest name that the filter replaces.
	chunkSize = 256 << 10
	// bulkSize is the size of a read that shows input to be arriving faster
	// than one core can rewrite it.
	bulkSize = 32 << 10
	// maxWorkers bounds memory on large machines, where reading and writing
	// are the limit anyway.
	maxWorkers = 8
)

// A stream is one run of a Filter. Its workers take turns to read a chunk,
// rewrite their chunks at the same time, and write in the order they read.
type stream struct {
	filter  *Filter
	workers sync.WaitGroup

	reading  sync.Mutex
	source   chunker
	issued   int  // chunks handed out
	parallel bool // whether the further workers have started

	writing sync.Mutex
	turn    sync.Cond
	sink    io.Writer
	written int   // chunks written in full
	err     error // the first failed write
}

// work rewrites chunks until the input ends or a write fails.
func (s *stream) work() {
	buf := make([]byte, chunkSize)
	w := rewriter{filter: s.filter, out: make([]byte, 0, spillSize+chunkSize), seed: maphash.MakeSeed()}
	var position int
	w.spill = func(text []byte) bool { return s.write(position, text, false) }
	for {
		var c chunk
		if c, position = s.read(buf); c.empty() {
			return
		}
		if !s.write(position, w.rewrite(c), true) {
			return
		}
	}
}

// read returns the next chunk and its position in the input.
func (s *stream) read(buf []byte) (chunk, int) {
	s.reading.Lock()
	defer s.reading.Unlock()
	c := s.source.next(buf)
	s.issued++
	if !s.parallel && len(c.text) >= bulkSize {
		s.parallel = true
		for range min(runtime.GOMAXPROCS(0), maxWorkers) - 1 {
			s.workers.Go(s.work)
		}
	}
	return c, s.issued - 1
}

// write waits for the chunk's turn and writes part of its output, or the last
// of it. It reports whether all writes so far have worked.
func (s *stream) write(position int, text []byte, last bool) bool {
	s.writing.Lock()
	defer s.writing.Unlock()
	for s.written != position && s.err == nil {
		s.turn.Wait()
	}
	if s.err == nil && len(text) > 0 {
		_, s.err = s.sink.Write(text)
	}
	if last {
		s.written++
	}
	s.turn.Broadcast()
	return s.err == nil
}

// A chunk is a stretch of input that no name crosses.
type chunk struct {
	verbatim []byte // part of a name that is too long to replace
	text     []byte // what follows it
}

func (c chunk) empty() bool { return len(c.verbatim)+len(c.text) == 0 }

// A chunker cuts input into chunks as soon as it arrives.
type chunker struct {
	r        io.Reader
	err      error  // why the input ended
	held     []byte // the last word read, which may be unfinished
	oversize bool   // whether the input is inside a name longer than a chunk
	midLine  bool   // whether the input so far lacks its last newline
}

// next fills the start of buf with a chunk, which is empty at the end.
func (c *chunker) next(buf []byte) chunk {
	n := copy(buf, c.held)
	c.held = c.held[:0]
	for c.err == nil && n < len(buf) {
		var got int
		got, c.err = c.r.Read(buf[n:])
		if got == 0 {
			continue
		}
		old := n
		n += got
		c.midLine = buf[n-1] != '\n'
		if cut := old + lastWordStart(buf[old:n]); cut > old && c.err == nil {
			return c.cut(buf[:n], cut)
		}
	}
	if n == len(buf) {
		return c.cutLongWord(buf)
	}
	if c.midLine {
		c.midLine = false
		buf[n] = '\n'
		n++
	}
	return c.cut(buf[:n], n)
}

// cut returns the chunk data[:end] and holds the rest for the next.
func (c *chunker) cut(data []byte, end int) chunk {
	c.held = append(c.held, data[end:]...)
	skip := 0
	if c.oversize {
		skip = nameEnd(data[:end], 0)
		c.oversize = skip == len(data)
	}
	return chunk{verbatim: data[:skip], text: data[skip:end]}
}

// cutLongWord makes room in a full buffer whose last word may go on.
func (c *chunker) cutLongWord(data []byte) chunk {
	if cut := lastWordStart(data); cut > 0 {
		return c.cut(data, cut)
	}
	if c.oversize && isNameByte(data[0]) {
		return c.cut(data, len(data))
	}
	finder := newNameFinder(data)
	switch start, end := finder.next(0); {
	case start == end: // no name yet, but its prefix may have begun
		return c.cut(data, len(data)-len(macroPrefix))
	case start > 0:
		return c.cut(data, start)
	}
	c.oversize = true
	return chunk{verbatim: data}
}

// lastWordStart returns the start of the word that data ends in, counting the
// '@' of a macro's name, or len(data) if it ends in none.
func lastWordStart(data []byte) int {
	i := len(data)
	for i > 0 && isNameByte(data[i-1]) {
		i--
	}
	if i > 0 && data[i-1] == '@' {
		i--
	}
	return i
}
