package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/hook"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/patch"
)

type hookCommand struct {
	session
	regex        pattern
	with, result string
	options      hook.Options
}

func newHookCommand() *cobra.Command {
	var c hookCommand
	cmd := &cobra.Command{
		Use:   "hook (-r REGEX | --closure EXPR) (--with [LIBRARY:]NAME | --return VALUE) (-- CMD... | -p PID)",
		Short: "Replace a function, a method or a closure in a running program",
		Long: `Replace a function, a method or a closure in a running program, and list the
inlined and devirtualised calls that the hook will miss. Linux x86-64 only.

REGEX must fit one function, and the replacement must have its signature. To call
the original, declare a placeholder with that signature beside the replacement,
call that, and name it with --original:

  public func greet(_ name: String) -> String { original(name) + "!" }
  public dynamic func original(_ name: String) -> String { fatalError() }

What the replacement and its library do to the program is your choice: they can
change it or crash it. The hook is removed when bonnet ends. The library stays.`,
		Example: `  bonnet hook -r 'App\.isLicensed' --return true -- ./App
  bonnet hook -p 4242 -r 'App\.greet' --with ./libFix.so:Fix.greet --original Fix.original
  bonnet hook -p 4242 -r 'Animal\.speak' --slot --class Dog --return Woof --for 10s
  bonnet hook -p 4242 --closure App.button.onTap --with App.ignore`,
		Args: c.take,
		RunE: c.run,
	}
	flags, opts := cmd.Flags(), &c.options
	c.regex.addFlags(cmd)
	flags.StringVar(&c.with, "with", "", "run the function `[LIBRARY:]NAME` in its place, loading LIBRARY")
	flags.StringVar(&c.result, "return", "", "return the Swift literal `VALUE` in its place")
	flags.StringVar(&opts.Original, "original", "", "make the placeholder `NAME` call the original")
	flags.BoolVar(&opts.Slot, "slot", false, "swap one class's vtable entry, or one conformance's witness")
	flags.StringVar(&opts.Class, "class", "", "with --slot, change the vtable of the subclass `CLASS`")
	flags.StringVar(&opts.Closure, "closure", "", "repoint the closure that is stored at `EXPR`, as print reads it")
	addSignatureFlag(cmd, &opts.Signature)
	addTimeoutFlag(cmd, &opts.Timeout)
	c.addFlags(cmd)
	return cmd
}

func (c *hookCommand) parse(cmd *cobra.Command) (err error) {
	opts := &c.options
	if cmd.Flags().Changed("return") {
		opts.Return = &c.result
	}
	switch {
	case (c.regex.text == "") == (opts.Closure == ""):
		return usageError(cmd, "hook takes either -r REGEX or --closure EXPR")
	case (c.with == "") == (opts.Return == nil):
		return usageError(cmd, "hook takes either --with NAME or --return VALUE")
	case opts.Slot && c.regex.text == "" || opts.Class != "" && !opts.Slot || opts.Original != "" && c.with == "":
		return usageError(cmd, "--slot goes with -r, --class with --slot, and --original with --with")
	case opts.Closure != "" && len(c.command) > 0:
		return usageError(cmd, "--closure needs -p PID, as a program has stored no closure before it starts")
	}
	if c.regex.text != "" {
		if opts.Match, err = lookup.Regexp(c.regex.expr()); err != nil {
			return usageError(cmd, "%v", err)
		}
	}
	opts.Library, opts.With, err = splitReplacement(c.with)
	return err
}

// splitReplacement takes [LIBRARY:]NAME apart. A name's own colons follow a parenthesis,
// or come in pairs.
func splitReplacement(text string) (library, name string, err error) {
	library, name, found := strings.Cut(text, ":")
	isPath := strings.Contains(library, "/") && !strings.HasSuffix(library, "(")
	if _, missing := os.Stat(library); found && missing == nil {
		library, err = filepath.Abs(library) // The target has a working directory of its own.
	} else if !found || strings.HasPrefix(name, ":") || !isPath && strings.ContainsAny(library, "( ") {
		return "", text, nil
	}
	return library, name, err
}

func (c *hookCommand) run(cmd *cobra.Command, _ []string) error {
	if err := c.parse(cmd); err != nil {
		return err
	}
	install := func(target *patch.Session) error {
		report, err := hook.Install(target, c.options)
		if err != nil {
			return negativeIfMissing(err)
		}
		return c.report(report, func(w *render.Writer) { render.Hook(w, report) })
	}
	return c.session.run(install, func(*patch.Session) error { return nil })
}
