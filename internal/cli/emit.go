package cli

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/swift/compiler"
)

// emit shows a source file as SIL or IR: all of it, or the functions that match.
func (c *asmCommand) emit(cmd *cobra.Command, args []string) (err error) {
	stage := compiler.Stage(c.stage)
	switch {
	case !compiler.IsSource(args[0]):
		return usageError(cmd, "--emit goes with a .swift source file")
	case slices.ContainsFunc([]string{"name", "role", "address", "bytes"}, cmd.Flags().Changed):
		return usageError(cmd, "--name, --role, -a and --bytes do not go with --emit")
	}
	var pattern *regexp.Regexp
	if len(args) > 1 {
		if pattern, err = regexp.Compile(c.regex.expr()); err != nil {
			return usageError(cmd, "%v", err)
		}
	}
	listing, err := compiling(func(ctx context.Context) (*compiler.Listing, error) {
		return c.in.source(args[0]).List(ctx, stage, pattern)
	})
	if err != nil {
		return err
	}
	err = c.out.report(listing, func(w *render.Writer) {
		for line := range strings.Lines(listing.Text) {
			w.Line(strings.TrimSuffix(line, "\n"))
		}
	})
	if err == nil && strings.TrimSpace(listing.Text) == "" {
		warn("no function matches")
		return statusNegative
	}
	return err
}
