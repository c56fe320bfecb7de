package render

import (
	"fmt"
	"slices"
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

	infoFacts(r, describePlatform(r)).write(w)
	suggestions(w, r.Next)
}

// InfoArchive writes one description of all the objects of a static archive.
func InfoArchive(w *Writer, a *info.Archive) {
	const shown = 5
	r := a.Sum()
	w.Linef("Static archive of %s for %s, %s",
		Count(len(a.Objects), string(r.Format)+" object", string(r.Format)+" objects"), r.Arch, Count(r.Bytes, "byte", "bytes"))
	w.EndLine()

	var platforms, largest []string
	for _, o := range a.Objects {
		platforms = append(platforms, describePlatform(o.Report))
	}
	slices.Sort(platforms)
	for _, o := range a.Largest(shown) {
		largest = append(largest, o.Name+": "+Count(o.Bytes, "byte", "bytes"))
	}
	f := infoFacts(r, slices.Compact(platforms)...)
	f.add("Largest", largest...)
	f.write(w)
	w.EndLine()
	w.Styled(Faint, "Counts are sums, so what several objects hold or import counts for each. --json describes every object.")
	w.EndLine()
	suggestions(w, r.Next)
}

// A factTable has a label for each fact, which may take several lines.
type factTable [][]string

// add leaves out the lines that are empty, and the label if all are.
func (f *factTable) add(label string, lines ...string) {
	for _, line := range lines {
		if line != "" {
			*f, label = append(*f, []string{label, line}), ""
		}
	}
}

func (f factTable) write(w *Writer) { w.Table(0, []Column{{Style: Faint}, {}}, f) }

func infoFacts(r *info.Report, platforms ...string) (f factTable) {
	if len(r.Architectures) > 1 {
		f.add("Architectures", strings.Join(r.Architectures, ", "))
	}
	f.add("Languages", describeLanguages(r.Languages)...)
	f.add("Built with", r.Tools...)
	f.add("Platform", platforms...)
	f.add("Build id", optional("", r.BuildID, ""))
	f.add("Install name", optional("", r.InstallName, ""))
	f.add("Debug file", optional("", r.DebugFile, ""))
	f.add("Symbols", describeSymbols(r)...)
	if n := r.Counts; n.Types+n.Protocols+n.Conformances > 0 {
		f.add("Swift", fmt.Sprintf("%s (%s, %s, %s), %s, %s", Count(n.Types, "type", "types"),
			Count(n.Classes, "class", "classes"), Count(n.Structs, "struct", "structs"),
			Count(n.Enums, "enum", "enums"), Count(n.Protocols, "protocol", "protocols"),
			Count(n.Conformances, "conformance", "conformances")))
	} else if slices.ContainsFunc(r.Languages, func(l info.Language) bool { return l.Name == "Swift" }) {
		f.add("Swift", whyNoRecords(r))
	}
	if n := r.Counts; n.ObjCClasses+n.ObjCCategories+n.ObjCProtocols > 0 {
		f.add("Objective-C", fmt.Sprintf("%s known to its runtime, %s, %s", Count(n.ObjCClasses, "class", "classes"),
			Count(n.ObjCCategories, "category", "categories"), Count(n.ObjCProtocols, "protocol", "protocols")))
	}
	if r.Runtime != nil {
		f.add("GHC runtime", r.Runtime.String())
	}
	if len(r.Packages) > 0 {
		f.add("Haskell", Count(r.Counts.Constructors, "constructor", "constructors")+", "+Count(len(r.Packages), "package", "packages"))
		f.add("Packages", describePackages(r.Packages)...)
	}
	f.add("Modules", describeModules(r.Modules)...)
	f.add("Libraries", describeLibraries(r.Libraries)...)
	f.add("Run paths", r.RunPaths...)
	f.add("Other images", r.OtherImages...)
	f.add("Problems", r.Problems...)
	return f
}

func suggestions(w *Writer, list []info.Suggestion) {
	if len(list) == 0 {
		return
	}
	w.EndLine()
	w.Styled(Heading, "Try next")
	w.EndLine()
	var rows [][]string
	for _, next := range list {
		rows = append(rows, []string{next.Purpose, next.Command})
	}
	w.Table(2, []Column{{Style: Faint}, {}}, rows)
}

func describePlatform(r *info.Report) string {
	return optional("", r.Platform, "") + optional(" ", r.MinOS, " or later") + optional(", SDK ", r.SDK, "")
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
