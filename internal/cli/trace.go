package cli

import (
	"regexp"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/patch"
	"github.com/bonnet/bonnet/trace"
)

type traceCommand struct {
	session
	opts    trace.Options
	only    string
	limit   int
	profile string
}

func newTraceCommand() *cobra.Command {
	var c traceCommand
	cmd := &cobra.Command{
		Use:   "trace (-- CMD... | -p PID)",
		Short: "Count a Swift program's allocations, retains and releases as it runs",
		Long: `Count every allocation, retain and release of a running Swift program, exactly,
by type and by call site. An allocation inside the standard library is charged
to the first frame of your own code. Threads and forks are counted too.

A launched program keeps its streams and its exit status, so the report goes to
standard error unless -o is given. It works on Linux x86-64.`,
		Example: `  bonnet trace -- ./App input.json
  bonnet trace -p 4242 --for 10s
  bonnet trace --only 'Parser.parse' --stacks -- ./App
  bonnet trace --stacks --pprof app.pb.gz -- ./App`,
		Args: c.take,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.trace(cmd) },
	}
	c.addFlags(cmd)
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.BoolVar(&c.opts.Stacks, "stacks", false, "keep the whole stack of each allocation")
	flags.StringVar(&c.only, "only", "", "count only while a function that matches `REGEX` is on the stack")
	addProfileFlag(cmd, &c.profile)
	addDebugFileFlag(cmd, &c.opts.DebugFile)
	addLimitFlag(cmd, &c.limit)
	return cmd
}

func (c *traceCommand) trace(cmd *cobra.Command) (err error) {
	if c.only != "" {
		if c.opts.Only, err = regexp.Compile(c.only); err != nil {
			return usageError(cmd, "--only: %v", err)
		}
	}
	if len(c.command) > 0 && (&output{path: c.profile}).spare(c.command[0]) != nil {
		return usageError(cmd, "--pprof %s would replace the program", c.profile)
	}
	var tracer *trace.Tracer
	return c.run(func(s *patch.Session) (err error) {
		tracer, err = trace.Start(s, c.opts)
		return err
	}, func(*patch.Session) error {
		defer tracer.Close()
		r, err := tracer.Report()
		if err != nil {
			return err
		}
		return c.finish(r)
	})
}

func (c *traceCommand) finish(r *trace.Report) error {
	r.Limit(c.limit)
	if err := c.report(r, func(w *render.Writer) { render.Trace(w, r) }); err != nil {
		return err
	}
	if c.profile != "" {
		if err := writeWhole(c.profile, r.WriteProfile); err != nil {
			return err
		}
	}
	err := c.warnOfDamage(r.Problems)
	if r.Matched != nil && *r.Matched == 0 {
		return statusNegative
	}
	return err
}
