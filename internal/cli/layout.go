package cli

import (
	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/layouts"
	"github.com/bonnet/bonnet/program"
)

type layoutCommand struct {
	in      input
	out     output
	options layouts.Options
}

func newLayoutCommand() *cobra.Command {
	var c layoutCommand
	cmd := &cobra.Command{
		Use:   "layout FILE [TYPE...]",
		Short: "Show how types lie in memory, and how their methods are dispatched",
		Long: `Show how Swift types lie in memory, and how their methods are dispatched: sizes,
offsets, padding, enum tags, vtables and witness tables. Stripping changes none
of the figures.

A TYPE is a short or a qualified name, or a type as Swift source spells it. With
no TYPE, the file's types are ranked in a table, and --json gives each in full.

In a Haskell program, a TYPE is a constructor, or a type for all of its own.`,
		Example: `  bonnet layout App Label
  bonnet layout App 'Box<Int>' '[String: Node?]' '(Bool, Int)' --expand
  bonnet layout pandoc Data.Map.Internal.Bin
  bonnet layout App --sort padding --module App
  bonnet layout App --json | jq '.layouts[] | select(.reordered) | .type'`,
		Args: someFile,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&c.options.Expand, "expand", false, "open the values inside each field")
	flags.BoolVar(&c.options.Brief, "brief", false, "give the figures alone, without fields, cases, vtables and witness tables")
	flags.StringVar((*string)(&c.options.Order), "sort", string(layouts.BySize), "rank by `KEY`: size, padding, references or name")
	enumerate(cmd, "sort", layouts.Orders()...)
	addModuleFlag(cmd, &c.options.Modules)
	c.in.addFlags(cmd)
	c.in.addLibraryFlags(cmd)
	c.out.addFlags(cmd)
	addLimitFlag(cmd, &c.options.Limit)
	return cmd
}

func (c *layoutCommand) run(cmd *cobra.Command, args []string) error {
	given, opts := cmd.Flags().Changed, &c.options
	switch {
	case len(args) > 1 && (given("sort") || given("limit") || given("module")):
		return usageError(cmd, "--sort, -n and --module rank all types, so they do not go with a TYPE")
	case len(args) == 1 && opts.Expand && !c.out.json:
		return usageError(cmd, "--expand goes with a TYPE, or with --json")
	}
	opts.Types, opts.Search = args[1:], c.in.search()
	opts.Brief = opts.Brief || len(opts.Types) == 0 && !c.out.json
	return reportEach(&c.in, &c.out, args[0], c.analyse)
}

func (c *layoutCommand) analyse(p *program.Program, _ bool) (finding, error) {
	report, err := layouts.Describe(p, c.options)
	if err != nil {
		return finding{}, err
	}
	f := finding{
		report: report, problems: report.Problems, listed: true, empty: len(report.Layouts) == 0,
		text: func(w *render.Writer) { render.Layouts(w, report) },
		warn: func() {
			for _, unresolved := range report.Unresolved {
				warn("%v", unresolved)
			}
		},
	}
	if len(report.Unresolved) > 0 || f.empty && len(c.options.Modules) > 0 {
		f.status = statusNegative
	}
	return f, nil
}
