package cli

import (
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/size"
	"github.com/bonnet/bonnet/swift/compiler"
)

type sizeCommand struct {
	in      input
	out     output
	keys    []string
	csv     bool
	options size.Options
}

func newSizeCommand() *cobra.Command {
	var c sizeCommand
	cmd := &cobra.Command{
		Use:   "size FILE",
		Short: "Say where the bytes went, and what could be made smaller",
		Long: `Say where the bytes went, and what could be made smaller. Every byte has one owner,
so the rows add up to the size of the file. A row in square brackets holds what
has no nearer owner. In a stripped program owners come from the metadata, and
from inference, which is marked.

The keys are module, package, type, function, kind, section and image. With the
last, or --all, one report covers everything in a bundle or zip file.`,
		Example: `  bonnet size App
  bonnet size App --by module,type
  bonnet size App --by module,type,function --in App --in App.Cart
  bonnet size App --by kind
  bonnet size App.ipa --by image,module
  bonnet size pandoc --by package
  bonnet size App --by function --csv -o sizes.csv`,
		Args: oneFile,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&c.keys, "by", []string{string(size.ByModule)}, "group by `KEYS`, each nested in the one before")
	enumerate(cmd, "by", size.Keys()...)
	flags.StringArrayVar(&c.options.In, "in", nil, "show only what is in the row `NAME` of the first key; repeat it for the next key")
	flags.Float64Var(&c.options.MinPercent, "min-percent", 0, "sum the rows that have less than `P` percent of the total")
	c.in.addFlags(cmd)
	c.out.addFlags(cmd)
	addFormatFlag(cmd, &c.csv, "csv", "CSV")
	addLimitFlag(cmd, &c.options.Limit)
	return cmd
}

func (c *sizeCommand) run(cmd *cobra.Command, args []string) error {
	c.plan(cmd.Flags().Changed("limit"))
	if err := c.options.Check(); err != nil {
		return usageError(cmd, "%v", err)
	}
	if err := c.out.spare(args[0]); err != nil {
		return err
	}
	report, err := c.measure(args[0])
	if err != nil {
		return err
	}
	if c.csv {
		err = c.out.write(func(w io.Writer) error { return render.SizesCSV(w, report) })
	} else {
		err = c.out.report(report, func(w *render.Writer) { render.Sizes(w, report) })
	}
	if err != nil {
		return err
	}
	return warnOfDamage(report.Problems)
}

func (c *sizeCommand) plan(limited bool) {
	opts := &c.options
	for _, key := range c.keys {
		opts.By = append(opts.By, size.Key(key))
	}
	opts.Advice = !c.csv
	if !limited && len(opts.By) > len(opts.In) { // The levels share the usual rows.
		opts.Limit /= len(opts.By) - len(opts.In)
	}
	c.in.all = c.in.all || c.in.image == "" && slices.Contains(opts.By, size.ByImage)
}

// measure makes one report, however many images the flags select.
func (c *sizeCommand) measure(path string) (report *size.Report, err error) {
	one := func(p *program.Program, _ bool) (finding, error) {
		report, err = size.Measure(p, c.options)
		return finding{}, err
	}
	if compiler.IsSource(path) {
		err = reportSource(&c.in, &c.out, path, one)
		return report, err
	}
	s, err := c.in.selectSparing(path, &c.out)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	switch {
	case c.in.all:
		return size.MeasureContainer(s.Container, s.open, c.options)
	case s.several:
		return size.MeasureArchive(s.members, s.open, c.options)
	}
	err = s.visit(s.members[0], one, func(finding) error { return nil })
	return report, err
}
