package cli

import (
	"io"
	"os"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/dump"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/program"
)

type dumpCommand struct {
	in      input
	out     output
	pattern string
	split   string
	offsets bool
	list    bool
	filter  string
	name    string
	folders render.ImageFolders
	options dump.Options
	shown   render.DumpOptions
}

func newDumpCommand() *cobra.Command {
	var c dumpCommand
	cmd := &cobra.Command{
		Use:   "dump FILE",
		Short: "Print what a binary declares, as source",
		Long: `Print what a binary declares, as source.

Types, stored properties, enum cases and conformances come from metadata, which
survives stripping. Functions and computed properties come from symbols; where
those are gone, vtable slots and requirements are listed by kind.

Objective-C's classes, categories and protocols are printed as headers. A Swift
class that Objective-C sees is printed once, as Swift, with its selectors.

--name takes a name that --list prints, and shows that declaration with its
extensions and conformers. A Haskell program's constructors are printed as data
declarations.`,
		Example: `  bonnet dump App
  bonnet dump App --type 'Cart$' --addresses
  bonnet dump App --list --filter cart
  bonnet dump App --name App.Cart
  bonnet dump App --module App --split interface/
  bonnet dump App --lang objc --split headers/
  bonnet dump pandoc --module Text.Pandoc.Definition
  bonnet dump App --json | jq '.types[].name'`,
		Args: oneFile,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&c.pattern, "type", "", "keep only the types, protocols and extensions whose qualified name matches `REGEX`")
	addModuleFlag(cmd, &c.options.Modules)
	flags.StringVar((*string)(&c.options.Language), "lang", "", "show only `LANGUAGE`: swift, or objc for all that Objective-C sees, as headers")
	flags.BoolVar(&c.shown.Addresses, "addresses", false, "show the address of each descriptor and function")
	flags.BoolVar(&c.offsets, "offsets", false, "show the size of each Swift type, and the offset of each stored property")
	flags.StringVar(&c.split, "split", "", "write a file for each type, or Haskell module, into `DIR`")
	flags.BoolVar(&c.list, "list", false, "print only the kind and the name of each declaration")
	flags.StringVar(&c.filter, "filter", "", "with --list, keep only the names that hold `TEXT`, in any case")
	addNameFlag(cmd, &c.name)
	enumerate(cmd, "lang", dump.Swift, dump.ObjectiveC)
	c.in.addFlags(cmd)
	c.in.addLibraryFlags(cmd)
	c.out.addFlags(cmd)
	exclusive(cmd, "split", "json")
	exclusive(cmd, "split", "output")
	for _, flag := range []string{"type", "lang", "offsets", "split"} {
		exclusive(cmd, "list", "name", flag)
	}
	exclusive(cmd, "name", "module")
	return cmd
}

func (c *dumpCommand) run(cmd *cobra.Command, args []string) (err error) {
	if c.pattern != "" {
		if c.options.Type, err = regexp.Compile(c.pattern); err != nil {
			return usageError(cmd, "--type: %v", err)
		}
	}
	if c.filter != "" && !c.list {
		return usageError(cmd, "--filter goes with --list")
	}
	if c.list || c.name != "" {
		return reportEach(&c.in, &c.out, args[0], c.lookUp)
	}
	if c.offsets {
		c.options.Offsets = new(c.in.search())
	}
	return reportEach(&c.in, &c.out, args[0], c.analyse)
}

func (c *dumpCommand) analyse(p *program.Program, several bool) (finding, error) {
	report, err := dump.Declarations(p, c.options)
	if err != nil {
		return finding{}, err
	}
	f := finding{report: report, problems: report.Problems, listed: c.split == "", empty: report.IsEmpty()}
	if f.empty && (c.pattern != "" || len(c.options.Modules) > 0) {
		f.status = statusNegative
	}
	switch {
	case c.split == "":
		f.text = func(w *render.Writer) { render.Dump(w, report, c.shown) }
	case !several:
		err = c.writeFiles(report, c.split)
	case !f.empty || len(f.problems) > 0:
		err = c.writeFiles(report, filepath.Join(c.split, c.folders.Claim(p.Image.Path)))
	}
	return f, err
}

func (c *dumpCommand) lookUp(p *program.Program, _ bool) (f finding, _ error) {
	index, err := dump.NewIndex(p)
	if err != nil {
		return f, err
	}
	if c.list {
		l := index.List(c.options.Modules, c.filter)
		f = finding{report: l, problems: l.Problems, listed: true, empty: len(l.Entries) == 0}
		f.text = func(w *render.Writer) { render.Listing(w, l) }
	} else {
		e := render.Spell(index.Excerpt(c.name), c.shown)
		f = finding{report: e, problems: e.Problems, listed: true, empty: e.IsEmpty()}
		f.text = func(w *render.Writer) { render.Excerpt(w, e) }
	}
	if f.empty {
		f.status, f.warn = statusNegative, func() { warn("no declaration matches; --list alone names them all") }
	}
	return f, nil
}

func (c *dumpCommand) writeFiles(report *dump.Report, folder string) error {
	files := render.DumpFiles(report, c.shown)
	for _, file := range files {
		path := filepath.Join(folder, filepath.FromSlash(file.Path))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := writeWhole(path, func(w io.Writer) error { return render.Text(w, file.Write) }); err != nil {
			return err
		}
	}
	for _, note := range report.Notes {
		warn("%s", note)
	}
	warn("wrote %s to %s", render.Count(len(files), "file", "files"), folder)
	return nil
}
