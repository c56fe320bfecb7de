package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/asm"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/compiler"
)

type asmCommand struct {
	in    input
	out   output
	query asm.Query

	symbolFlags
	stage    string
	bytes    bool
	loadedAt *memory.Address // nil for addresses in the file.
}

func newAsmCommand() *cobra.Command {
	var c asmCommand
	cmd := &cobra.Command{
		Use:   "asm FILE [REGEX | --name NAME | -a ADDR...]",
		Short: "Disassemble functions, and say what each instruction means",
		Long: `Disassemble functions, and say what each instruction means: whom it calls, what
string, type or selector it uses, and what it costs. With DWARF, the source is
shown too. x86-64 is in Intel's syntax.

A REGEX is searched for in demangled and mangled names. With none, every
function is listed. In a stripped program, -a finds those that have no name.`,
		Example: `  bonnet asm App 'Cart\.total'
  bonnet asm App --name App.Cart.add --role function
  bonnet asm App --load-address 0x104a30000 -a 0x104a3c1f8
  bonnet asm strings.swift -- -Onone
  bonnet asm strings.swift greet --emit sil`,
		Args: someFile,
		RunE: c.run,
	}
	flags := cmd.Flags()
	c.regex.addCaseFlag(cmd)
	c.symbolFlags.addFlags(cmd)
	flags.BoolVar(&c.bytes, "bytes", false, "show each instruction's encoding")
	flags.BoolVar(&c.query.NoSource, "no-source", false, "leave out source lines and inlined functions")
	flags.BoolVar(&c.query.Brief, "brief", false, "leave modules and signatures out of the Swift names within a function")
	flags.BoolVar(&c.query.Context, "context", false, "add to JSON the source around each function, and the declared types that it uses")
	flags.StringVar(&c.stage, "emit", "", "show a source file at the compiler's `STAGE`, sil or ir, in place of assembly")
	enumerate(cmd, "emit", compiler.SIL, compiler.IR)
	c.in.addFlags(cmd)
	c.out.addFlags(cmd)
	return cmd
}

func (c *asmCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.plan(cmd, args); err != nil {
		return usageError(cmd, "%v", err)
	}
	if cmd.Flags().Changed("emit") {
		return c.emit(cmd, args)
	}
	return reportEach(&c.in, &c.out, args[0], c.analyse)
}

func (c *asmCommand) plan(cmd *cobra.Command, args []string) (err error) {
	given := cmd.Flags().Changed
	byAddress, byName := given("address"), given("name")
	switch {
	case byName && (byAddress || len(args) > 1):
		return errors.New("asm takes one of REGEX, --name NAME and -a ADDR")
	case c.regex.ignoreCase && (byAddress || len(args) == 1):
		return errors.New("--ignore-case goes with a REGEX")
	case byAddress && given("role"):
		return errors.New("--role does not go with -a")
	case byAddress:
		c.query.Addresses, c.loadedAt, err = c.parseAddresses(args[1:], given("load-address"))
		return err
	case given("load-address"):
		return errors.New("--load-address goes with -a")
	case len(args) > 2:
		return surplus(cmd, "one REGEX", args[2])
	case len(args) == 2:
		c.regex.text = args[1]
	}
	if c.query.Roles, err = lookup.ParseRoles(c.roles); err != nil {
		return err
	}
	if byName || len(args) > 1 || given("role") {
		c.query.Match, err = c.matcher(byName)
	}
	return err
}

func (c *asmCommand) analyse(p *program.Program, several bool) (finding, error) {
	query := c.query
	if c.loadedAt != nil {
		query.Addresses = nil
		for _, addr := range c.query.Addresses {
			query.Addresses = append(query.Addresses, addr-*c.loadedAt+p.Image.Base)
		}
	}
	listing, err := asm.Select(p, query)
	if err != nil {
		return finding{}, err
	}
	shown := render.AsmOptions{Arch: p.Image.Arch, Bytes: c.bytes}
	f := finding{empty: listing.Len() == 0, warn: func() { warnAboutListing(listing.Summary()) }}
	switch {
	case several && c.out.json:
		f.report, err = listing.Report()
	case several:
		f.text = func(w *render.Writer) {
			if err := render.Asm(w, listing, shown); err != nil {
				warn("%s: %v", p.Image.Path, err)
			}
		}
	default:
		err = c.out.write(func(w io.Writer) error {
			if c.out.json {
				return render.AsmJSON(w, listing)
			}
			text := render.NewWriter(w)
			if err := render.Asm(text, listing, shown); err != nil {
				return err
			}
			return text.Flush()
		})
	}
	switch {
	case len(p.Problems()) > 0:
		f.status = statusDamaged
	case f.empty || listing.Missed() > 0:
		f.status = statusNegative
	}
	return f, err
}

func warnAboutListing(s *asm.Report) {
	_ = warnOfDamage(s.Problems) // The finding has the status.
	for _, note := range s.Notes {
		warn("%s", note)
	}
}
