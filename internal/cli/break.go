package cli

import (
	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/breakpoint"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/patch"
)

type breakCommand struct {
	session
	opts  breakpoint.Options
	regex pattern
	limit int
}

func newBreakCommand() *cobra.Command {
	var c breakCommand
	cmd := &cobra.Command{
		Use:   "break -r REGEX (-- CMD... | -p PID)",
		Short: "Count the calls of functions as a program runs, without stopping it",
		Long: `Count the calls of every function whose demangled name matches, exactly, in a
running program and its libraries. Calls that the compiler inlined are not seen.
Thunks and witnesses are left out, unless --role asks for them.

A launched program keeps its streams and its exit status, so the report goes to
standard error unless -o is given. It works on Linux x86-64.`,
		Example: `  bonnet break -r 'App\.Parser\.' -- ./App input.json
  bonnet break -r '^malloc$' --backtrace -p 4242 --for 10s
  bonnet break -r 'greet' --args -- ./App`,
		Args: c.take,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.count(cmd) },
	}
	c.addFlags(cmd)
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	c.regex.addFlags(cmd)
	addRoleFlag(cmd, &c.opts.Roles)
	flags.BoolVar(&c.opts.Stacks, "backtrace", false, "count each different stack")
	flags.BoolVar(&c.opts.Arguments, "args", false, "show the arguments of the first few calls")
	addLimitFlag(cmd, &c.limit)
	return cmd
}

func (c *breakCommand) count(cmd *cobra.Command) (err error) {
	if c.regex.text == "" {
		return usageError(cmd, "break needs -r REGEX")
	}
	if c.opts.Match, err = lookup.Regexp(c.regex.expr()); err != nil {
		return usageError(cmd, "%v", err)
	}
	var set *breakpoint.Set
	return c.run(func(s *patch.Session) (err error) {
		if set, err = breakpoint.Start(s, c.opts); err == nil && set.Len() == 0 {
			warn("no function matches yet; a library that is loaded later may have one")
		}
		return err
	}, func(*patch.Session) error { return c.finish(set.Report()) })
}

func (c *breakCommand) finish(r *breakpoint.Report) error {
	if err := c.report(r, func(w *render.Writer) { render.Breakpoints(w, r, c.limit) }); err != nil {
		return err
	}
	if err := c.warnOfDamage(r.Problems); err != nil || len(r.Breakpoints) > 0 {
		return err
	}
	return statusNegative
}
