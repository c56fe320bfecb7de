package cli

import (
	"bufio"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/ghc/zcode"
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
			given, err := flags.parse(args)
			switch {
			case err != nil:
				return usageError(cmd, "%v", err)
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
		_, isHaskell := f.haskell(name)
		switch {
		case name == "" || name == "_":
			warn("warning: the name %q is probably what the shell left of one with a $: put it in single quotes", name)
			continue
		case isHaskell:
		case name[0] == 's' || name[0] == 'S':
			name = "$" + name
		case strings.HasPrefix(name, "__"):
			name = name[1:]
		}
		all = append(all, name)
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
		if foreign, ok := f.foreign(name); ok && !listing.TreeOnly {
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

// foreign demangles an argument that is a Haskell, C++ or Rust name.
func (f *demangleFlags) foreign(name string) ([]byte, bool) {
	if f.lang == langSwift {
		return nil, false
	}
	if symbol, ok := f.haskell(name); ok {
		return symbol.Append(nil), true
	}
	if strings.HasPrefix(name, "__Z") { // a block's name, less the underscore that namesOf took
		name = "_" + name
	}
	return names.AppendForeign(nil, name)
}

// haskell takes apart an argument that is a Haskell name. One that could as well be
// C's needs --lang haskell.
func (f *demangleFlags) haskell(name string) (zcode.Symbol, bool) {
	symbol, ok := names.ParseHaskell(name)
	return symbol, ok && (f.lang == langHaskell || f.lang != langSwift && symbol.Certain())
}
