package render

import (
	"path"

	"github.com/bonnet/bonnet/dump"
)

// headerFiles splits headers into one for each class, category and protocol, and
// a prelude that they all import. Each compiles by itself.
func headerFiles(h *dump.Headers, names fileNames, opts DumpOptions) []File {
	folder := names.claim("", "ObjC", "")
	prelude := names.claim(folder, "Prelude", ".h")
	files := []File{{prelude, func(w *Writer) { (&sourceWriter{w: w, DumpOptions: opts}).prelude(h) }}}
	paths := make(map[*dump.ObjCDeclaration]string, len(h.Declarations))
	for _, d := range h.Declarations {
		name := d.Name
		switch d.Kind {
		case dump.Category:
			name = d.Class + "+" + d.Name
		case dump.Protocol:
			name += ".Protocol"
		}
		paths[d] = names.claim(folder, name, ".h")
		files = append(files, File{paths[d], func(w *Writer) {
			s := sourceWriter{w: w, DumpOptions: opts}
			s.line(Plain, `#import "`+path.Base(prelude)+`"`)
			for _, needed := range d.Needs {
				s.line(Plain, `#import "`+path.Base(paths[needed])+`"`)
			}
			s.objcDeclaration(d)
		}})
	}
	return files
}
