package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/compiler"
)

// takeCompilerFlags sets aside what follows "--" when FILE is a source file, so
// that cmd sees its own arguments alone.
func (in *input) takeCompilerFlags(cmd *cobra.Command) {
	check, run := cmd.Args, cmd.RunE
	cmd.Long = cmp.Or(cmd.Long, cmd.Short+".") + "\n\nA .swift file is compiled first, with -O and the flags that follow \"--\"."
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 && compiler.IsSource(args[0]) {
			switch dash, second := cmd.ArgsLenAtDash(), slices.Index(args, "--"); {
			case dash > 0:
				args, in.compilerFlags = args[:dash], args[dash:]
			case second > 0: // The first "--" protected the file's name.
				args, in.compilerFlags = args[:second], args[second+1:]
			}
			if in.all || in.image != "" || in.debugFile != "" {
				return usageError(cmd, "--all, --image and --debug-file do not go with a source file")
			}
		}
		if check != nil {
			if err := check(cmd, args); err != nil {
				return err
			}
		}
		return run(cmd, args)
	}
}

func (in *input) source(path string) compiler.Source {
	return compiler.Source{Path: path, Flags: in.compilerFlags}
}

func (in *input) compile(path string) (*program.Program, error) {
	return compiling(func(ctx context.Context) (*program.Program, error) {
		return program.Compile(ctx, in.source(path), in.options)
	})
}

// reportSource is reportEach for a source file.
func reportSource(in *input, out *output, path string, analyse analysis) error {
	p, err := in.compile(path)
	if err != nil {
		return err
	}
	defer p.Close()
	f, err := analyse(p, false)
	if err != nil {
		return err
	}
	return f.show(out)
}

// compiling runs the compiler so that an interrupt lets it clear up, and shows its
// diagnostics if it fails.
func compiling[T any](compile func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	defer onInterrupt(func(status exitStatus) { cancel(status) })()
	result, err := compile(ctx)
	if failed, ok := errors.AsType[*compiler.Error](err); ok {
		fmt.Fprint(os.Stderr, render.EscapeLines(failed.Diagnostics))
		err = statusUnusable
	}
	return result, err
}
