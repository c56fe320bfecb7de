package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
)

type lookupCommand struct {
	input  input
	output output

	words       string
	regex, name string
	ignoreCase  bool
	roles       []string
	mangled     bool
	libraries   bool

	addresses   []string
	loadAddress string
}

func newLookupCommand() *cobra.Command {
	var c lookupCommand
	cmd := &cobra.Command{
		Use:   "lookup FILE (-s WORDS | -r REGEX | --name NAME | -a ADDR...)",
		Short: "Find symbols by demangled name or by address",
		Long: `Find symbols by demangled name or by address. In a stripped program, the names
that Swift's metadata gives back are found too, and marked as recovered.

WORDS find the types and symbols that hold them all, in any case, the best
match first.

A REGEX is searched for in demangled and mangled names. A NAME is a mangled
name, a whole demangled one, or a qualified one such as App.Config.shared.

--role takes roles, or the last word of a family of them: "thunk" means every
kind of thunk. A leading "-" leaves one out. The roles:
` + wrapWords(roleWords()),
		Example: `  bonnet lookup App -s 'config load' | head
  bonnet lookup App -r 'Config.*load'
  bonnet lookup App --libs -r 'String.*hasPrefix' --role=-thunk,-witness
  bonnet lookup App --name App.Config.shared
  bonnet lookup App --load-address 0x104a30000 -a 0x104a3c1f8 0x104a3d024`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVarP(&c.words, "search", "s", "", "find the types and symbols that hold all `WORDS`, the best first")
	flags.StringVarP(&c.regex, "regex", "r", "", "find the names that hold a match of `REGEX`")
	flags.BoolVarP(&c.ignoreCase, "ignore-case", "i", false, "let the regex match either case")
	flags.StringVar(&c.name, "name", "", "find the symbols called `NAME`")
	flags.StringSliceVar(&c.roles, "role", nil, "keep only these `ROLES`, or leave out those after a \"-\"")
	flags.BoolVarP(&c.mangled, "mangled", "m", false, "show mangled names too")
	flags.BoolVar(&c.libraries, "libs", false, "also search the libraries that FILE loads")
	flags.StringSliceVarP(&c.addresses, "address", "a", nil, "name each hexadecimal `ADDR`")
	flags.StringVarP(&c.loadAddress, "load-address", "l", "", "the `ADDR` at which FILE was loaded, as in a crash log")
	c.input.addFlags(cmd)
	c.input.addLibraryFlags(cmd)
	c.output.addFlags(cmd)
	_ = cmd.RegisterFlagCompletionFunc("role", // fails only for a flag that does not exist
		cobra.FixedCompletions(roleWords(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// roleWords spells the roles so that they need no quotes in a shell.
func roleWords() (words []string) {
	for _, role := range lookup.Roles() {
		words = append(words, strings.ReplaceAll(string(role), " ", "-"))
	}
	return words
}

// wrapWords lays out a list for a help text.
func wrapWords(words []string) string {
	const width = 78
	lines := []string{" "}
	for _, word := range words {
		if len(lines[len(lines)-1])+len(word) >= width {
			lines = append(lines, " ")
		}
		lines[len(lines)-1] += " " + word
	}
	return strings.Join(lines, "\n")
}

// A lookupJob is a lookup whose flags have been checked.
type lookupJob func(*program.Program) (*lookup.Report, error)

func (c *lookupCommand) run(cmd *cobra.Command, args []string) error {
	job, err := c.plan(cmd, args)
	if err != nil {
		return usageError(cmd, "%v", err)
	}
	shown := render.LookupOptions{Mangled: c.mangled, Images: c.libraries}
	return reportEach(&c.input, &c.output, args[0], func(p *program.Program, _ bool) (finding, error) {
		report, err := job(p)
		if err != nil {
			return finding{}, err
		}
		f := finding{
			report: report, empty: len(report.Symbols) == 0,
			text: func(w *render.Writer) { render.Lookup(w, report, shown) },
			warn: func() { warnAboutLookup(report, cmd.Flags().Changed("name")) },
		}
		switch {
		case report.Incomplete():
			f.status = statusDamaged
		case f.empty:
			f.status = statusNegative
		}
		return f, nil
	})
}

func (c *lookupCommand) plan(cmd *cobra.Command, args []string) (lookupJob, error) {
	given := cmd.Flags().Changed
	byRegex, byName, byAddress := given("regex"), given("name"), given("address")
	switch {
	case len(args) == 0:
		return nil, errors.New("lookup takes a FILE")
	case given("search") && (byRegex || byName || byAddress || c.libraries || given("role")):
		return nil, errors.New("-r, --name, -a, --libs and --role do not go with --search")
	case byRegex && byName, byAddress && (byRegex || byName), !byRegex && !byName && !byAddress && !given("role") && !given("search"):
		return nil, errors.New("lookup takes one of -s WORDS, -r REGEX, --name NAME and -a ADDR")
	case c.ignoreCase && !byRegex:
		return nil, errors.New("--ignore-case goes with -r")
	case given("library-path") && !c.libraries:
		return nil, errors.New("--library-path goes with --libs")
	case byAddress && (c.libraries || given("role")):
		return nil, errors.New("--libs and --role do not go with -a")
	case byAddress:
		return c.planAddresses(append(c.addresses, args[1:]...), given("load-address"))
	case given("load-address"):
		return nil, errors.New("--load-address goes with -a")
	case len(args) > 1:
		return nil, fmt.Errorf("lookup takes one FILE, and got %d", len(args))
	case given("search"):
		return c.searchWords, nil
	}
	return c.planSearch(byName)
}

func (c *lookupCommand) searchWords(p *program.Program) (*lookup.Report, error) {
	index, err := lookup.NewIndex(p)
	if err != nil {
		return nil, err
	}
	results, err := index.Search(c.words)
	if err != nil {
		return nil, err
	}
	return results.Report(0, results.Len())
}

func (c *lookupCommand) planSearch(byName bool) (_ lookupJob, err error) {
	var query lookup.Query
	if query.Roles, err = lookup.ParseRoles(c.roles); err != nil {
		return nil, err
	}
	if c.libraries {
		query.Libraries = new(c.input.search())
	}
	switch {
	case byName:
		query.Match = lookup.Name(c.name)
	case c.ignoreCase:
		query.Match, err = lookup.Regexp("(?i)" + c.regex)
	default:
		query.Match, err = lookup.Regexp(c.regex)
	}
	return func(p *program.Program) (*lookup.Report, error) { return lookup.Find(p, query) }, err
}

func (c *lookupCommand) planAddresses(texts []string, slid bool) (lookupJob, error) {
	addresses, loadedAt, err := parseAddresses(texts, c.loadAddress, slid)
	return func(p *program.Program) (*lookup.Report, error) {
		return lookup.Addresses(p, addresses, *cmp.Or(loadedAt, &p.Image.Base))
	}, err
}

// parseAddresses reads the values of -a, and that of --load-address if it was given.
func parseAddresses(texts []string, load string, slid bool) (addresses []memory.Address, loadedAt *memory.Address, err error) {
	addresses = make([]memory.Address, len(texts))
	for i, text := range texts {
		if addresses[i], err = lookup.ParseAddress(text); err != nil {
			return nil, nil, err
		}
	}
	if len(addresses) == 0 {
		return nil, nil, errors.New("-a takes an address")
	}
	if slid {
		loadedAt = new(memory.Address)
		*loadedAt, err = lookup.ParseAddress(load)
	}
	return addresses, loadedAt, err
}

// warnAboutLookup says what was not searched, and why a report is empty.
func warnAboutLookup(r *lookup.Report, byName bool) {
	expected := 0
	for _, library := range r.Missing {
		if library.Expected {
			expected++
		} else {
			warn("did not search %s, which %s needs: %s", library.Name, library.NeededBy, library.Reason)
		}
	}
	if expected > 0 {
		warn("did not search %s, which --json lists; --sysroot names a folder that has them",
			render.Count(expected, "system or optional library", "system or optional libraries"))
	}
	for _, problem := range r.Problems {
		warn("%s", problem)
	}
	if len(r.Symbols) > 0 || len(r.Addresses) > 0 {
		return
	}
	reason := "no match among " + render.Count(r.Searched, "symbol", "symbols")
	switch {
	case r.Hidden > 0:
		reason += fmt.Sprintf(", apart from %s that --role leaves out", render.Number(r.Hidden))
	case r.Stripped:
		reason += "; the file is stripped, so most of its functions have no name"
	case byName:
		reason += "; --name takes a whole name, module and all, and -r any part of one"
	}
	warn("%s", reason)
}
