package cli

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/cost"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/program"
)

type costCommand struct {
	in      input
	out     output
	regex   pattern
	kinds   []string
	sarif   bool
	options cost.Options
	legend  render.CostLegend
	log     *render.SARIF // nil until an image has been read for --sarif.
}

func newCostCommand() *cobra.Command {
	var c costCommand
	cmd := &cobra.Command{
		Use:   "cost FILE [REGEX]",
		Short: "Rank hidden costs: allocations, retains, dynamic calls and casts",
		Long: `Rank hidden costs: allocations, retains, dynamic calls and casts. It counts sites
in the code, not executions. A site in a loop ranks higher, and the sites of an
outlined or merged helper count towards its callers. In a Haskell program it
counts heap checks with their bytes, thunks built and unknown calls.

REGEX is searched for in the names of functions. The kinds:
` + wrapWords(kindWords()),
		Example: `  bonnet cost App --module App
  bonnet cost App 'Parser\.next' --sites
  bonnet cost App --by line --kind alloc,cast --loops
  bonnet cost App --loops --sarif -o costs.sarif
  bonnet cost pandoc --by package
  bonnet cost shapes.swift -- -Onone`,
		Args: someFile,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&c.options.By), "by", string(cost.ByFunction), "group by `KEY`: function, line, type, module or package")
	enumerate(cmd, "by", cost.Groupings()...)
	c.regex.addCaseFlag(cmd)
	addModuleFlag(cmd, &c.options.Modules)
	flags.StringSliceVar(&c.kinds, "kind", nil, "rank by these `KINDS` alone")
	flags.BoolVar(&c.options.Loops, "loops", false, "count only the sites inside loops")
	flags.BoolVar(&c.options.Sites, "sites", false, "list each function's sites, and say what each one is")
	c.in.addFlags(cmd)
	c.out.addFlags(cmd)
	addSARIFFlag(cmd, &c.sarif)
	addLimitFlag(cmd, &c.options.Limit)
	offer(cmd, "kind", kindWords()...)
	return cmd
}

func kindWords() (words []string) {
	for _, kind := range cost.Kinds() {
		words = append(words, string(kind.Name))
	}
	return words
}

func (c *costCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.plan(cmd, args); err != nil {
		return usageError(cmd, "%v", err)
	}
	if !c.sarif {
		return reportEach(&c.in, &c.out, args[0], c.analyse)
	}
	// All images share one log, so nothing is written until the last is read.
	outcome := reportEach(&c.in, &output{}, args[0], c.analyse)
	if c.log != nil {
		if err := c.out.write(c.log.Write); err != nil {
			return err
		}
	}
	return outcome
}

func (c *costCommand) plan(cmd *cobra.Command, args []string) (err error) {
	opts := &c.options
	switch {
	case len(args) > 2:
		return surplus(cmd, "one REGEX", args[2])
	case c.regex.ignoreCase && len(args) == 1:
		return errors.New("--ignore-case goes with a REGEX")
	case opts.By != cost.ByFunction && (opts.Sites || c.sarif):
		return errors.New("--sites and --sarif list sites, so they do not go with --by")
	}
	if opts.Kinds, err = cost.ParseKinds(c.kinds); err != nil {
		return fmt.Errorf("--kind: %w", err)
	}
	opts.Sites = opts.Sites || c.sarif
	// That a function costs nothing is an answer, to someone who asked about it.
	opts.Free = (c.out.json || len(args) == 2) && len(opts.Kinds) == 0 && !opts.Loops
	if len(args) == 2 {
		c.regex.text = args[1]
		opts.Pattern, err = regexp.Compile(c.regex.expr())
	}
	return err
}

func (c *costCommand) analyse(p *program.Program, _ bool) (finding, error) {
	report, err := cost.Rank(p, c.options)
	if err != nil {
		return finding{}, err
	}
	f := finding{report: report, problems: report.Problems, empty: report.Searched == 0, warn: func() { c.warnAbout(report, p) }}
	if c.sarif {
		if c.log == nil {
			c.log = &render.SARIF{Version: version()}
		}
		c.log.AddCosts(report, p.Image.Path)
	} else {
		c.legend.Add(report)
		f.text, f.legend = func(w *render.Writer) { render.Costs(w, report) }, c.legend.Write
	}
	if f.empty && c.filtersNames() {
		f.status = statusNegative
	}
	return f, nil
}

func (c *costCommand) filtersNames() bool {
	return c.options.Pattern != nil || len(c.options.Modules) > 0
}

func (c *costCommand) warnAbout(r *cost.Report, p *program.Program) {
	switch {
	case r.Searched > 0:
	case !c.filtersNames():
		warn("%s has no functions whose bounds are known", p.Image.Path)
	case p.Image.Stripped():
		warn("no function matches; the file is stripped, so most of its functions have no name")
	default:
		warn("no function matches")
	}
}
