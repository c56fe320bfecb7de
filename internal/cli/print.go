package cli

import (
	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/inspect"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/value"
)

type printCommand struct {
	target  target
	out     output
	options inspect.Options
	dot     bool
}

// rawDepth is the default of --depth with --raw, where each level is a screenful.
const rawDepth = 2

func newPrintCommand() *cobra.Command {
	var c printCommand
	cmd := &cobra.Command{
		Use:   "print (-p PID | CORE) EXPR",
		Short: "Show a value in a running program or a core",
		Long: `Show a value in a running program or a core, with no debugger and no rebuild.

EXPR is a global's name or an address, and then a key path, which passes through
optionals and existentials. In a stripped program, start with --type; EXPR is
then a key path alone, and may be left out.

In a Haskell program, --type takes a constructor, and fields go by number.
Nothing is forced.`,
		Example: `  bonnet print -p 4242 'App.Config.shared.owner.scores[2]'
  bonnet print -p 4242 --type Session .user.name
  bonnet print core 0x55d0c0de1230 --as '[String: Int]'
  bonnet print core App.greeting --raw
  bonnet print -p 4242 --type Main.Greeting .0 --raw
  bonnet print core App.tree --dot | dot -Tsvg > tree.svg`,
		RunE: c.run,
	}
	flags, opts := cmd.Flags(), &c.options
	flags.StringVar(&opts.As, "as", "", "read the address as a value of `TYPE`")
	flags.StringVar(&opts.Type, "type", "", "show the instances of `CLASS` and of its subclasses, or of a Haskell constructor")
	flags.IntVarP(&opts.Instances, "limit", "n", 20, "show the first `N` instances, or 0 for all")
	addLimitFlags(cmd, &opts.Limits, "; with --raw the default is 2", " or words of a block")
	flags.BoolVar(&opts.Raw, "raw", false, "show each word of memory with what it is, following pointers")
	flags.BoolVar(&c.dot, "dot", false, "draw the report for Graphviz")
	c.target.addFlags(cmd)
	c.out.addFlags(cmd)
	return cmd
}

// addLimitFlags adds those that say how much of a value to show. The texts extend their help.
func addLimitFlags(cmd *cobra.Command, limits *value.Limits, ofDepth, ofLength string) {
	flags := cmd.Flags()
	flags.IntVar(&limits.Depth, "depth", 8, "open `N` levels, or 0 for all"+ofDepth)
	flags.IntVar(&limits.Elements, "length", 100, "show `N` elements of a collection"+ofLength+", or 0 for all")
	flags.IntVar(&limits.Text, "string-length", 4096, "show `N` bytes of a string, or 0 for all")
}

func (c *printCommand) parse(cmd *cobra.Command, args []string) error {
	args, err := c.target.take(cmd, args)
	opts := &c.options
	switch {
	case err != nil:
		return err
	case len(args) > 1 || len(args) == 0 && opts.Type == "":
		return usageError(cmd, "print takes one EXPR after its target, or --type")
	case opts.As != "" && opts.Type != "":
		return usageError(cmd, "--as and --type do not go together")
	case c.dot && c.out.json:
		return usageError(cmd, "--dot and --json do not go together")
	case min(opts.Instances, opts.Limits.Depth, opts.Limits.Elements, opts.Limits.Text) < 0:
		return usageError(cmd, "-n, --depth, --length and --string-length cannot be negative")
	case len(args) == 1:
		opts.Expression = args[0]
	}
	if opts.Raw && !cmd.Flags().Changed("depth") {
		opts.Limits.Depth = rawDepth
	}
	return c.out.spare(c.target.core)
}

func (c *printCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.parse(cmd, args); err != nil {
		return err
	}
	report, err := c.read()
	if err != nil {
		return negativeIfMissing(err)
	}
	err = c.out.report(report, func(w *render.Writer) {
		switch {
		case report.Dump != nil && c.dot:
			render.WordsDOT(w, report.Dump)
		case report.Dump != nil:
			render.Words(w, report.Dump)
		case c.dot:
			render.ValueDOT(w, report.Value)
		case report.Language == inspect.Haskell:
			render.HaskellValue(w, report.Value)
		default:
			render.Value(w, report.Value)
		}
	})
	for _, problem := range report.Problems {
		warn("%s", problem)
	}
	if err == nil && (report.IsDamaged() || len(report.Problems) > 0) {
		return statusDamaged
	}
	return err
}

// read stops a process twice: to list its files, and once those have been read, for
// the value. It is running again before anything is written.
func (c *printCommand) read() (*inspect.Report, error) {
	p, err := c.target.attach()
	if err != nil {
		return nil, err
	}
	defer p.Close()
	p.Resume()
	query, err := inspect.Prepare(p, c.options)
	if err != nil {
		_ = warnOfProblems(p) // a missing library may be the cause; err decides the status
		return nil, err
	}
	if c.target.pid == 0 {
		return query.Run(p)
	}
	var stopped *process.Process
	if c.options.Type != "" {
		stopped, err = c.target.snapshot()
	} else {
		stopped, err = c.target.open(process.Attach, process.Options{Ready: heap.Ready()})
	}
	if err != nil {
		return nil, err
	}
	defer stopped.Close()
	return query.Run(stopped)
}
