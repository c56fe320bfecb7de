package asm

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/sourcemap"
)

// A place is a Line without its instructions.
type place struct {
	file    string
	line    int
	inlined []string
	depth   int
	anchor  sourcemap.Position
}

func (p place) equal(other place) bool {
	return p.file == other.file && p.line == other.line && p.depth == other.depth && p.anchor == other.anchor &&
		slices.Equal(p.inlined, other.inlined)
}

// lines cuts a function wherever its source changes.
func (w *worker) lines(instructions []Instruction) []Line {
	if w.query.NoSource || !w.image.HasDWARF() {
		return []Line{{Instructions: instructions}}
	}
	lines, start := []Line{}, 0
	var last place
	for i := range instructions {
		if here := w.placeOf(instructions[i].Address); i == 0 || !here.equal(last) {
			lines, start, last = append(lines, w.line(here)), i, here
		}
		lines[len(lines)-1].Instructions = instructions[start : i+1 : i+1]
	}
	return lines
}

// placeOf finds the innermost frame that has a line. Those inside it are typically
// the standard library's, which has none.
func (w *worker) placeOf(addr memory.Address) (p place) {
	frames := w.program.Source().Frames(addr)
	if position, ok := w.program.Source().Position(addr); ok && len(frames) == 0 {
		frames = []sourcemap.Frame{{Position: position}}
	}
	if w.query.Context {
		p.anchor = w.anchor(frames)
	}
	for i, frame := range slices.Backward(frames) {
		if i < len(frames)-1 {
			name := "a function with no name"
			if frame.Function != "" {
				name = w.name(memory.Pointer{Symbol: frame.Function})
			}
			p.inlined = append(p.inlined, name)
		}
		if frame.Line > 0 {
			p.file, p.line, p.depth = frame.File, frame.Line, len(p.inlined)
		}
	}
	return p
}

func (w *worker) line(p place) Line {
	l := Line{Inlined: p.inlined, Depth: p.depth, anchor: p.anchor}
	if p.line > 0 {
		l.File, l.Line = &p.file, &p.line
		if text := w.sources.lines(p.file); p.line <= len(text) {
			l.Source = new(strings.TrimSuffix(text[p.line-1], "\r"))
		}
	}
	return l
}

// sourceFiles holds the files that were read last. It is safe for concurrent use.
type sourceFiles struct {
	mu     sync.Mutex
	byPath map[string][]string
	size   int
}

const (
	maxSourceSize = 16 << 20
	maxSourceKept = 64 << 20
)

func (s *sourceFiles) lines(path string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	lines, ok := s.byPath[path]
	if !ok {
		text := readSource(path)
		if s.size += len(text); s.byPath == nil || s.size > maxSourceKept {
			s.byPath, s.size = map[string][]string{}, len(text)
		}
		if text != "" {
			lines = strings.Split(text, "\n")
		}
		s.byPath[path] = lines
	}
	return lines
}

// readSource returns the text of a source file, or "". The path comes from the
// target, so it must not reach a secret, a device, or another machine.
func readSource(path string) string {
	if !hasSourceExtension(path) || strings.HasPrefix(filepath.ToSlash(filepath.Clean(path)), "//") {
		return ""
	}
	path, err := filepath.EvalSymlinks(path)
	if err != nil || !hasSourceExtension(path) {
		return ""
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSourceSize {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, maxSourceSize)) // The lines that were read still serve.
	return memory.String(text)
}

func hasSourceExtension(path string) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".swift", ".swiftinterface", ".hs", ".lhs", ".hsc", ".cmm",
		".c", ".h", ".m", ".mm", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".s", ".rs":
		return true
	}
	return false
}
