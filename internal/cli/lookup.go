package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/program"
)

type lookupCommand struct {
	in  input
	out output

	symbolFlags
	words     string
	mangled   bool
	libraries bool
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
		Args: someFile,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVarP(&c.words, "search", "s", "", "find the types and symbols that hold all `WORDS`, the best first")
	c.regex.addFlags(cmd)
	c.symbolFlags.addFlags(cmd)
	flags.BoolVarP(&c.mangled, "mangled", "m", false, "show mangled names too")
	flags.BoolVar(&c.libraries, "libs", false, "also search the libraries that FILE loads")
	c.in.addFlags(cmd)
	c.in.addLibraryFlags(cmd)
	c.out.addFlags(cmd)
	return cmd
}

// A lookupJob is a lookup whose flags have been checked.
type lookupJob func(*program.Program) (*lookup.Report, error)

func (c *lookupCommand) run(cmd *cobra.Command, args []string) error {
	job, err := c.plan(cmd, args)
	if err != nil {
		return usageError(cmd, "%v", err)
	}
	shown := render.LookupOptions{Mangled: c.mangled, Images: c.libraries}
	return reportEach(&c.in, &c.out, args[0], func(p *program.Program, _ bool) (finding, error) {
		report, err := job(p)
		if err != nil {
			return finding{}, err
		}
		f := finding{
			report: report, problems: report.Problems, empty: len(report.Symbols) == 0,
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
	case given("search") && (byRegex || byName || byAddress || c.libraries || given("role")):
		return nil, errors.New("-r, --name, -a, --libs and --role do not go with --search")
	case byRegex && byName, byAddress && (byRegex || byName), !byRegex && !byName && !byAddress && !given("role") && !given("search"):
		return nil, errors.New("lookup takes one of -s WORDS, -r REGEX, --name NAME and -a ADDR")
	case c.regex.ignoreCase && !byRegex:
		return nil, errors.New("--ignore-case goes with -r")
	case given("library-path") && !c.libraries:
		return nil, errors.New("--library-path goes with --libs")
	case byAddress && (c.libraries || given("role")):
		return nil, errors.New("--libs and --role do not go with -a")
	case byAddress:
		return c.planAddresses(args[1:], given("load-address"))
	case given("load-address"):
		return nil, errors.New("--load-address goes with -a")
	case len(args) > 1:
		return nil, surplus(cmd, "one FILE", args[1])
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
		query.Libraries = new(c.in.search())
	}
	query.Match, err = c.matcher(byName)
	return func(p *program.Program) (*lookup.Report, error) { return lookup.Find(p, query) }, err
}

func (c *lookupCommand) planAddresses(texts []string, slid bool) (lookupJob, error) {
	addresses, loadedAt, err := c.parseAddresses(texts, slid)
	return func(p *program.Program) (*lookup.Report, error) {
		return lookup.Addresses(p, addresses, *cmp.Or(loadedAt, &p.Image.Base))
	}, err
}

// warnAboutLookup says what was not searched, and why a report is empty.
func warnAboutLookup(r *lookup.Report, byName bool) {
	expected := 0
	for _, library := range r.Missing {
		if library.Expected {
			expected++
		} else {
			warn("incomplete: did not search %s, which %s needs: %s", library.Name, library.NeededBy, library.Reason)
		}
	}
	if expected > 0 {
		warn("did not search %s, which --json lists; --sysroot names a folder that has them",
			render.Count(expected, "system or optional library", "system or optional libraries"))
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
