package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/asm"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
)

type asmCommand struct {
	in    input
	out   output
	query asm.Query

	name, stage       string
	ignoreCase, bytes bool
	roles             []string
	addresses         []string
	loadAddress       string
	loadedAt          *memory.Address // nil for addresses in the file.
}

func newAsmCommand() *cobra.Command {
	var c asmCommand
	cmd := &cobra.Command{
		Use:   "asm FILE [REGEX | -a ADDR...]",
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
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.BoolVarP(&c.ignoreCase, "ignore-case", "i", false, "let the regex match either case")
	flags.StringVar(&c.name, "name", "", "show the functions called `NAME`")
	flags.StringSliceVar(&c.roles, "role", nil, "keep only these of lookup's `ROLES`, or leave out those after a \"-\"")
	flags.StringSliceVarP(&c.addresses, "address", "a", nil, "show the function around each hexadecimal `ADDR`")
	flags.StringVarP(&c.loadAddress, "load-address", "l", "", "the `ADDR` at which FILE was loaded, as in a crash log")
	flags.BoolVar(&c.bytes, "bytes", false, "show each instruction's encoding")
	flags.BoolVar(&c.query.NoSource, "no-source", false, "leave out source lines and inlined functions")
	flags.BoolVar(&c.query.Brief, "brief", false, "leave modules and signatures out of the Swift names within a function")
	flags.BoolVar(&c.query.Context, "context", false, "add to JSON the source around each function, and the declared types that it uses")
	flags.StringVar(&c.stage, "emit", "", "show a source file at the compiler's `STAGE`, sil or ir, in place of assembly")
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
	case len(args) == 0:
		return errors.New("asm takes a FILE")
	case byName && (byAddress || len(args) > 1):
		return errors.New("asm takes one of REGEX, --name NAME and -a ADDR")
	case c.ignoreCase && (byAddress || len(args) == 1):
		return errors.New("--ignore-case goes with a REGEX")
	case byAddress && given("role"):
		return errors.New("--role does not go with -a")
	case byAddress:
		c.query.Addresses, c.loadedAt, err = parseAddresses(append(c.addresses, args[1:]...), c.loadAddress, given("load-address"))
		return err
	case given("load-address"):
		return errors.New("--load-address goes with -a")
	case len(args) > 2:
		return fmt.Errorf("asm takes one REGEX, and got %d; quote it if it holds spaces", len(args)-1)
	}
	if c.query.Roles, err = lookup.ParseRoles(c.roles); err != nil {
		return err
	}
	switch {
	case byName:
		c.query.Match = lookup.Name(c.name)
	case c.ignoreCase:
		c.query.Match, err = lookup.Regexp("(?i)" + args[1])
	case len(args) > 1:
		c.query.Match, err = lookup.Regexp(args[1])
	case given("role"):
		c.query.Match, err = lookup.Regexp("")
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
	for _, message := range append(s.Problems, s.Notes...) {
		warn("%s", message)
	}
}
