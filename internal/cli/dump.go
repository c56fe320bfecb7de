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

A Haskell program's constructors are printed as data declarations.`,
		Example: `  bonnet dump App
  bonnet dump App --type 'Cart$' --addresses
  bonnet dump App --module App --split interface/
  bonnet dump App --lang objc --split headers/
  bonnet dump pandoc --module Text.Pandoc.Definition
  bonnet dump App --json | jq '.types[].name'`,
		Args: oneFile,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&c.pattern, "type", "", "only the types, protocols and extensions whose qualified name matches `REGEX`")
	flags.StringSliceVar(&c.options.Modules, "module", nil, "only the declarations of the module `NAME` (repeatable)")
	flags.StringVar((*string)(&c.options.Language), "lang", "", "only one `VIEW`: swift, or objc for all that Objective-C sees, as headers")
	flags.BoolVar(&c.shown.Addresses, "addresses", false, "show the address of each descriptor and function")
	flags.BoolVar(&c.offsets, "offsets", false, "show the size of each Swift type, and the offset of each stored property")
	flags.StringVar(&c.split, "split", "", "write a file for each type, or Haskell module, into `DIR`")
	c.in.addFlags(cmd)
	c.in.addLibraryFlags(cmd)
	c.out.addFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("split", "json")
	cmd.MarkFlagsMutuallyExclusive("split", "output")
	return cmd
}

func (c *dumpCommand) run(cmd *cobra.Command, args []string) (err error) {
	if view := c.options.Language; view != dump.AsWritten && view != dump.Swift && view != dump.ObjectiveC {
		return usageError(cmd, "--lang: %q is neither swift nor objc", view)
	}
	if c.pattern != "" {
		if c.options.Type, err = regexp.Compile(c.pattern); err != nil {
			return usageError(cmd, "--type: %v", err)
		}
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
	f := finding{report: report, empty: report.IsEmpty()}
	switch {
	case len(report.Problems) > 0:
		f.status = statusDamaged
	case f.empty && (c.pattern != "" || len(c.options.Modules) > 0):
		f.status = statusNegative
	}
	switch {
	case c.split == "":
		f.text = func(w *render.Writer) { render.Dump(w, report, c.shown) }
	case !several:
		err = c.writeFiles(report, c.split)
	case !f.empty || f.status == statusDamaged:
		err = c.writeFiles(report, filepath.Join(c.split, c.folders.Claim(p.Image.Path)))
	}
	return f, err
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
	for _, problem := range report.Problems {
		warn("damaged: %s", problem)
	}
	warn("wrote %s to %s", render.Count(len(files), "file", "files"), folder)
	return nil
}
