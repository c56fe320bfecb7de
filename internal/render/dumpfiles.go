package render

import (
	"path"
	"strconv"
	"strings"
	"unicode"

	"github.com/bonnet/bonnet/dump"
)

// A File is one of several that a report is split into.
type File struct {
	Path  string // relative, with slashes, and safe on any file system
	Write func(*Writer)
}

// DumpFiles splits a dump into a folder for each module, with a file for each
// top-level type and its extensions, and one for the globals. Objective-C's
// headers have a folder of their own.
func DumpFiles(r *dump.Report, opts DumpOptions) []File {
	files := haskellFiles(r.Haskell, opts)
	names := fileNames{}
	add := func(folder, name string, part *dump.Module) {
		files = append(files, File{names.claim(folder, name, ".swift"), func(w *Writer) {
			s := sourceWriter{w: w, DumpOptions: opts}
			s.declarations(part.Declarations)
			s.members(part.Globals)
		}})
	}
	for _, m := range r.Modules {
		folder := names.claim("", m.Name, "")
		byType := map[string]*dump.Module{}
		for _, d := range m.Declarations {
			part := byType[d.Name]
			if part == nil || d.Kind != dump.Extension { // private types can share a name
				part = &dump.Module{}
				byType[d.Name] = part
				add(folder, strings.TrimPrefix(d.Name, m.Name+"."), part)
			}
			part.Declarations = append(part.Declarations, d)
		}
		if len(m.Globals) > 0 {
			add(folder, m.Name+"+Globals", &dump.Module{Globals: m.Globals})
		}
	}
	if r.Headers != nil {
		files = append(files, headerFiles(r.Headers, names, opts)...)
	}
	return files
}

// fileNames hands out file names that differ even where case does not count.
type fileNames map[string]int

func (taken fileNames) claim(folder, name, extension string) string {
	stem := path.Join(folder, safeFileName(name))
	key := strings.ToLower(stem + extension)
	if taken[key]++; taken[key] > 1 {
		stem += "~" + strconv.Itoa(taken[key]) // no safe name has a tilde
	}
	return stem + extension
}

// safeFileName turns text from a target into a name that stays in its folder, is
// not hidden, and means nothing special to a shell or to Windows.
func safeFileName(text string) string {
	const maxBytes = 160
	name := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.So) || r == '.' || r == '+' {
			return r
		}
		return '_'
	}, text)
	name = strings.ToValidUTF8(name[:min(len(name), maxBytes)], "")
	first, _, _ := strings.Cut(strings.ToUpper(name), ".")
	switch strings.TrimRight(first, "0123456789") {
	case "", "CON", "PRN", "AUX", "NUL", "COM", "LPT":
		return "_" + name
	}
	return name
}
