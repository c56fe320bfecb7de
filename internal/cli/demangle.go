package cli

import (
	"bufio"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/swift/demangle"
)

func newDemangleCommand() *cobra.Command {
	var flags demangleFlags
	cmd := &cobra.Command{
		Use:   "demangle [NAME...]",
		Short: "Turn mangled names into readable ones",
		Long: `Demangle the Swift, Haskell, C++ or Rust names given as arguments. With none,
copy standard input and replace the Swift names in it, or those of --lang, as it
arrives.

This is a drop-in for swift-demangle: flags take one dash or two. Put a name in
single quotes, or leave out its leading $, so that the shell does not expand it.`,
		Example: `  bonnet demangle '$s4main1fyyF'
  bonnet demangle --explain '$sSS10FoundationE19_bridgeToObjectiveCAA8NSStringCyF'
  bonnet demangle --explain base_GHCziShow_zdwshowSignedInt_info
  nm App | bonnet demangle --simplified
  tail -f crash.log | bonnet demangle --lang all`,
		DisableFlagParsing: true,
		ValidArgsFunction:  cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			given, err := flags.parse(cmd, args)
			switch {
			case err != nil:
				return err
			case flags.help:
				return cmd.Help()
			case flags.version:
				_, err := io.WriteString(os.Stdout, "bonnet version "+version()+"\n")
				return err
			}
			return flags.run(cmd, given)
		},
	}
	flags.declare(cmd)
	return cmd
}

func (f *demangleFlags) run(cmd *cobra.Command, args []string) error {
	if !f.explain && !f.json {
		if len(args) == 0 {
			return f.write(f.filter)
		}
		return f.write(func(w io.Writer) error { return f.list(w, f.namesOf(args)) })
	}
	if len(args) > 0 {
		return f.describe(f.namesOf(args))
	}
	if render.IsTerminal(os.Stdin) {
		return usageError(cmd, "--explain and --json need names, as arguments or one a line on standard input")
	}
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	return f.describe(f.namesOf(strings.Fields(string(input))))
}

func (f *demangleFlags) filter(w io.Writer) error {
	filter := demangle.Filter{Listing: f.listing()}
	switch f.lang {
	case langAll:
		filter.Foreign = names.AppendForeign
	case langHaskell:
		filter.Foreign = func(dst []byte, word string) ([]byte, bool) {
			if out, ok := names.AppendHaskell(dst, word); ok {
				return out, true
			}
			return append(dst, word...), true // which keeps it from Swift's demangler
		}
	}
	return filter.Copy(w, os.Stdin)
}

// namesOf undoes what shells and linkers do to names, as swift-demangle does.
func (f *demangleFlags) namesOf(args []string) []string {
	var all []string
	for _, name := range args {
		if name == "" || name == "_" {
			warn("the name %q is probably what the shell left of one with a $: put it in single quotes", name)
			continue
		}
		all = append(all, f.describer().Restore(name))
	}
	return all
}

// list writes a line for each name, after its tree if that was asked for.
func (f *demangleFlags) list(w io.Writer, all []string) error {
	var (
		out      = bufio.NewWriter(w)
		terminal = render.IsTerminal(w)
		swift    demangle.Demangler
		text     []byte
	)
	listing := f.listing()
	listing.Echo = !f.compact
	for _, name := range all {
		text = swift.AppendListing(text[:0], name, &listing)
		if foreign, ok := f.describer().Foreign(name); ok && !listing.TreeOnly {
			text = append(text[:len(text)-len(name)], foreign...) // in place of the name itself
		}
		if terminal {
			text = escapeListing(text, name)
		}
		_, _ = out.Write(append(text, '\n')) // Flush reports the error
	}
	return out.Flush()
}

// escapeListing makes a name's listing safe for a terminal. Its newlines stay
// only if none of them can be the name's own.
func escapeListing(text []byte, name string) []byte {
	if strings.Contains(name, "\n") {
		return render.AppendEscaped(nil, string(text))
	}
	var escaped []byte
	for line := range strings.SplitSeq(string(text), "\n") {
		escaped = append(render.AppendEscaped(escaped, line), '\n')
	}
	return escaped[:len(escaped)-1]
}

func (f *demangleFlags) describer() names.Describer {
	return names.Describer{Options: f.listing().Options, Explain: f.explain, SwiftOnly: f.lang == langSwift, ExpectHaskell: f.lang == langHaskell}
}

// describe reports on each name. With --explain, a name that could not be taken
// apart is a negative answer.
func (f *demangleFlags) describe(all []string) error {
	report := f.describer().Report(all)
	if err := f.report(report, func(w *render.Writer) { render.Demangle(w, report) }); err != nil {
		return err
	}
	if f.explain && slices.ContainsFunc(report.Names, func(d names.Description) bool { return d.Problem != "" }) {
		return statusNegative
	}
	return nil
}
