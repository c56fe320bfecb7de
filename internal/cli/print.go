package cli

import (
	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/inspect"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/process"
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
Nothing is forced.

With --raw, --depth is 2 unless it is given, and --length counts words.`,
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
	flags.BoolVar(&opts.Raw, "raw", false, "show each word of memory with what it is, following pointers")
	c.target.addFlags(cmd)
	c.out.addFlags(cmd)
	addFormatFlag(cmd, &c.dot, "dot", "a drawing for Graphviz")
	// Like the other bounds on a value, and unlike a table's, this one holds in JSON too.
	addCountFlag(cmd, &opts.Instances, "limit", "n", usualLimit, "show `N` instances, or 0 for all")
	inSection(cmd, outputSection, "limit")
	addValueFlags(cmd, &opts.Limits)
	exclusive(cmd, "as", "type")
	return cmd
}

func (c *printCommand) parse(cmd *cobra.Command, args []string) error {
	args, err := c.target.take(cmd, args)
	opts := &c.options
	switch {
	case err != nil:
		return err
	case len(args) > 1 || len(args) == 0 && opts.Type == "":
		return usageError(cmd, "print takes one EXPR after its target, or --type")
	case len(args) == 1:
		opts.Expression = args[0]
	}
	if opts.Raw && !cmd.Flags().Changed("depth") {
		opts.Limits.Depth = rawDepth
	}
	return nil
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
	if err == nil && (warnOfDamage(report.Problems) != nil || report.IsDamaged()) {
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
	if err := c.out.spareProcess(c.target.core, p); err != nil {
		return nil, err
	}
	query, err := inspect.Prepare(p, c.options)
	if err != nil {
		_ = warnOfDamage(p.Problems()) // a missing library may be the cause; err decides the status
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
