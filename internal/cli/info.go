package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/info"
	"github.com/bonnet/bonnet/internal/render"
)

func newInfoCommand() *cobra.Command {
	var (
		in  input
		out output
	)
	cmd := &cobra.Command{
		Use:   "info FILE",
		Short: "Say what a binary is, what it holds, and what to try next",
		Example: `  bonnet info App
  bonnet App --arch x86_64 --json`,
		Args: oneFile,
		RunE: func(_ *cobra.Command, args []string) error {
			p, err := in.open(args[0])
			if err != nil {
				return err
			}
			defer p.Close()
			report, err := info.Describe(p)
			if err != nil {
				return err
			}
			if err := out.report(report, func(w *render.Writer) { writeInfo(w, report) }); err != nil {
				return err
			}
			if len(report.Problems) > 0 {
				return statusDamaged
			}
			return nil
		},
	}
	in.addFlags(cmd)
	out.addFlags(cmd)
	return cmd
}

func writeInfo(w *render.Writer, r *info.Report) {
	w.Styled(render.Heading, r.Path)
	w.Linef(": %s %s for %s, %s", r.Format, r.Kind, r.Arch, render.Count(r.Bytes, "byte", "bytes"))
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
	fact("Symbols", describeSymbols(r)...)
	if n := r.Counts; n.Types+n.Protocols+n.Conformances > 0 {
		fact("Swift", fmt.Sprintf("%s (%s, %s, %s), %s, %s", render.Count(n.Types, "type", "types"),
			render.Count(n.Classes, "class", "classes"), render.Count(n.Structs, "struct", "structs"),
			render.Count(n.Enums, "enum", "enums"), render.Count(n.Protocols, "protocol", "protocols"),
			render.Count(n.Conformances, "conformance", "conformances")))
	} else if len(r.Languages) > 0 && r.Languages[0].Name == "Swift" {
		fact("Swift", "no type records (those of Swift 5 and later are read, in a linked program with its sections)")
	}
	if n := r.Counts.ObjCClasses; n > 0 {
		fact("Objective-C", render.Count(n, "class", "classes")+" known to its runtime")
	}
	fact("Modules", describeModules(r.Modules)...)
	fact("Libraries", describeLibraries(r.Libraries)...)
	fact("Run paths", r.RunPaths...)
	fact("Problems", r.Problems...)
	w.Table(0, []render.Column{{Style: render.Faint}, {}}, rows)

	if len(r.Next) > 0 {
		w.EndLine()
		w.Styled(render.Heading, "Try next")
		w.EndLine()
		rows = nil
		for _, next := range r.Next {
			rows = append(rows, []string{next.Command, "# " + next.Purpose})
		}
		w.Table(2, []render.Column{{}, {Style: render.Faint}}, rows)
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
	}
	if r.HasDWARF {
		debug = "with DWARF"
	}
	n := r.Counts
	lines := []string{fmt.Sprintf("%s, %s; %s defined, %s exported, %s imported",
		stripped, debug, render.Number(n.Symbols), render.Number(n.Exported), render.Number(n.Imported))}
	if n.Recovered > 0 {
		lines = append(lines, render.Count(n.Recovered, "name", "names")+" recovered from Swift's metadata")
	}
	return lines
}

func describeModules(modules []info.Module) (lines []string) {
	const shown = 12
	for i, m := range modules {
		if i == shown && len(modules) > shown+1 {
			return append(lines, fmt.Sprintf("and %s more, which --json lists", render.Number(len(modules)-shown)))
		}
		line := m.Name + ": " + render.Count(m.Types, "type", "types")
		if m.Protocols > 0 {
			line += ", " + render.Count(m.Protocols, "protocol", "protocols")
		}
		lines = append(lines, line)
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
