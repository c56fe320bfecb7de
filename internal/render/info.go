package render

import (
	"fmt"
	"strings"

	"github.com/bonnet/bonnet/ghc"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/info"
)

// Info writes a description of a file.
func Info(w *Writer, r *info.Report) {
	w.Styled(Heading, r.Path)
	w.Linef(": %s %s for %s, %s", r.Format, r.Kind, r.Arch, Count(r.Bytes, "byte", "bytes"))
	w.EndLine()

	var rows [][]string
	fact := func(label string, lines ...string) {
		for _, line := range lines {
			if line != "" {
				rows, label = append(rows, []string{label, line}), ""
			}
		}
	}
	if len(r.Architectures) > 1 {
		fact("Architectures", strings.Join(r.Architectures, ", "))
	}
	fact("Languages", describeLanguages(r.Languages)...)
	fact("Built with", r.Tools...)
	fact("Platform", optional("", r.Platform, "")+optional(" ", r.MinOS, " or later")+optional(", SDK ", r.SDK, ""))
	fact("Build id", optional("", r.BuildID, ""))
	fact("Install name", optional("", r.InstallName, ""))
	fact("Debug file", optional("", r.DebugFile, ""))
	fact("Symbols", describeSymbols(r)...)
	if n := r.Counts; n.Types+n.Protocols+n.Conformances > 0 {
		fact("Swift", fmt.Sprintf("%s (%s, %s, %s), %s, %s", Count(n.Types, "type", "types"),
			Count(n.Classes, "class", "classes"), Count(n.Structs, "struct", "structs"),
			Count(n.Enums, "enum", "enums"), Count(n.Protocols, "protocol", "protocols"),
			Count(n.Conformances, "conformance", "conformances")))
	} else if len(r.Languages) > 0 && r.Languages[0].Name == "Swift" {
		fact("Swift", whyNoRecords(r))
	}
	if n := r.Counts; n.ObjCClasses+n.ObjCCategories+n.ObjCProtocols > 0 {
		fact("Objective-C", fmt.Sprintf("%s known to its runtime, %s, %s", Count(n.ObjCClasses, "class", "classes"),
			Count(n.ObjCCategories, "category", "categories"), Count(n.ObjCProtocols, "protocol", "protocols")))
	}
	if r.Runtime != nil {
		fact("GHC runtime", r.Runtime.String())
	}
	if len(r.Packages) > 0 {
		fact("Haskell", Count(r.Counts.Constructors, "constructor", "constructors")+", "+Count(len(r.Packages), "package", "packages"))
		fact("Packages", describePackages(r.Packages)...)
	}
	fact("Modules", describeModules(r.Modules)...)
	fact("Libraries", describeLibraries(r.Libraries)...)
	fact("Run paths", r.RunPaths...)
	fact("Other images", r.OtherImages...)
	fact("Problems", r.Problems...)
	w.Table(0, []Column{{Style: Faint}, {}}, rows)

	if len(r.Next) > 0 {
		w.EndLine()
		w.Styled(Heading, "Try next")
		w.EndLine()
		rows = nil
		for _, next := range r.Next {
			rows = append(rows, []string{next.Purpose, next.Command})
		}
		w.Table(2, []Column{{Style: Faint}, {}}, rows)
	}
}

// optional returns a value between two texts, or nothing if it is unknown.
func optional(before string, value *string, after string) string {
	if value == nil {
		return ""
	}
	return before + *value + after
}

func describeLanguages(languages []info.Language) (lines []string) {
	for _, l := range languages {
		switch {
		case l.Version != nil:
			lines = append(lines, fmt.Sprintf("%s %s (%s)", l.Name, *l.Version, l.Basis))
		case l.Basis != "":
			lines = append(lines, fmt.Sprintf("%s, version unknown (%s)", l.Name, l.Basis))
		default:
			lines = append(lines, l.Name)
		}
	}
	if lines == nil {
		return []string{"no sign of Swift or Haskell"}
	}
	return lines
}

func describeSymbols(r *info.Report) []string {
	stripped, debug := "not stripped", "no DWARF"
	if r.Stripped {
		stripped = "stripped"
	} else if r.DebugFile != nil {
		stripped = "complete with the debug file's"
	}
	if r.HasDWARF {
		debug = "with DWARF"
	}
	n := r.Counts
	lines := []string{fmt.Sprintf("%s, %s; %s defined, %s exported, %s imported",
		stripped, debug, Number(n.Symbols), Number(n.Exported), Number(n.Imported))}
	if n.Recovered > 0 {
		lines = append(lines, Count(n.Recovered, "name", "names")+" recovered from metadata")
	}
	return lines
}

func describeModules(modules []info.Module) (lines []string) {
	const shown = 12
	for i, m := range modules {
		if i == shown && len(modules) > shown+1 {
			return append(lines, fmt.Sprintf("and %s more, which --json lists", Number(len(modules)-shown)))
		}
		line := m.Name + ": " + Count(m.Types, "type", "types")
		if m.Protocols > 0 {
			line += ", " + Count(m.Protocols, "protocol", "protocols")
		}
		lines = append(lines, line)
	}
	return lines
}

// describePackages fills lines with names and versions.
func describePackages(packages []ghc.Package) (lines []string) {
	const width = 90
	for _, p := range packages {
		text := p.Name + optional("-", p.Version, "")
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(text) < width {
			lines[last] += " " + text
		} else {
			lines = append(lines, text)
		}
	}
	return lines
}

func describeLibraries(libraries []info.Library) (lines []string) {
	for _, library := range libraries {
		if library.Weak {
			library.Name += " (weak)"
		}
		lines = append(lines, library.Name)
	}
	return lines
}

func whyNoRecords(r *info.Report) string {
	if r.Kind == image.DebugFile {
		return "no type records: they are in the program, not in its debug file"
	}
	return "no type records (those of Swift 5 and later are read, in a program that has its sections)"
}
