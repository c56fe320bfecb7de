package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/call"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/patch"
)

type callCommand struct {
	pid     int
	out     output
	options call.Options
}

func newCallCommand() *cobra.Command {
	var c callCommand
	cmd := &cobra.Command{
		Use:   "call -p PID NAME [ARG...]",
		Short: "Call a function of a running program, and show its result",
		Long: `Call a function of a running program on a new thread, and show its result as
print does. Linux x86-64 only.

Each ARG is a Swift literal, the address of an object, or for a C function
pointer the name of a function. A signature that cannot be passed is refused
before anything runs.

What the function does to the program is your choice: it can change it, race with
its threads, or crash it. The status is 1 if it throws, and 3 if it does not return
in time, in which case it goes on running.`,
		Example: `  bonnet call -p 4242 App.greet Ann
  bonnet call -p 4242 App.Session.expire 30 --self 0x55d0c0de1230
  bonnet call -p 4242 App.distance '(x: 3, y: -4)' '[1, 2]' .metres nil
  bonnet call -p 4242 ceil 6.7 --signature '(Double) -> Double'`,
		DisableFlagParsing: true, // See parse.
		RunE:               c.run,
	}
	flags, opts := cmd.Flags(), &c.options
	addPIDFlag(cmd, &c.pid)
	flags.StringVar(&opts.Self, "self", "", "call a method on the object at an address, or on a `VALUE`")
	addSignatureFlag(cmd, &opts.Signature)
	addTimeoutFlag(cmd, &opts.Timeout)
	flags.BoolVar(&opts.Keep, "keep", false, "do not release the result, so that its objects can be used again")
	flags.BoolVar(&opts.Borrows, "borrows", false, "release self afterwards, as the method is not consuming")
	c.out.addFlags(cmd)
	addValueFlags(cmd, &opts.Limits)
	return cmd
}

// parse reads the flags, without taking a negative number for one.
func (c *callCommand) parse(cmd *cobra.Command, args []string) ([]string, error) {
	const shield = "\x00" // No argument can hold it.
	for i, arg := range args {
		if len(arg) > 1 && arg[0] == '-' && '0' <= arg[1] && arg[1] <= '9' && (i == 0 || !takesValue(cmd, args[i-1])) {
			args[i] = shield + arg
		}
	}
	if err := cmd.Flags().Parse(args); err != nil {
		return nil, flagError(cmd, err)
	}
	args = cmd.Flags().Args()
	for i := range args {
		args[i] = strings.TrimPrefix(args[i], shield)
	}
	return args, nil
}

func takesValue(cmd *cobra.Command, arg string) bool {
	flag := cmd.Flags().Lookup(strings.TrimPrefix(arg, "--"))
	if len(arg) == len("-p") {
		flag = cmd.Flags().ShorthandLookup(arg[1:])
	}
	return strings.HasPrefix(arg, "-") && flag != nil && flag.NoOptDefVal == ""
}

func (c *callCommand) run(cmd *cobra.Command, args []string) error {
	args, err := c.parse(cmd, args)
	opts := &c.options
	switch {
	case err != nil:
		return err
	case cmd.Flags().Changed("help"):
		return cmd.Help()
	case c.pid == 0 || len(args) == 0:
		return usageError(cmd, "call needs -p PID and the NAME of a function")
	}
	opts.Name, opts.Args = args[0], args[1:]
	target, err := patch.Attach(c.pid)
	if err != nil {
		return err
	}
	defer target.Close()
	warnOfLeftovers(target)
	report, err := call.Run(target, *opts)
	if report == nil {
		return negativeIfMissing(err)
	}
	switch err = errors.Join(c.out.report(report, func(w *render.Writer) { render.Call(w, report) }), err); {
	case err != nil:
		return err
	case report.Thrown:
		return statusNegative
	case report.Unfinished != nil || report.IsDamaged():
		return statusDamaged
	}
	return nil
}
