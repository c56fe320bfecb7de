package cli

import (
	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/info"
	"github.com/bonnet/bonnet/internal/render"
)

func newInfoCommand() *cobra.Command {
	var (
		in  input
		out output
	)
	cmd := &cobra.Command{
		Use:   "info FILE",
		Short: "Say what a binary is, what it holds, and what to try next",
		Example: `  bonnet info App
  bonnet App --arch x86_64 --json`,
		Args: oneFile,
		RunE: func(_ *cobra.Command, args []string) error {
			p, err := in.open(args[0])
			if err != nil {
				return err
			}
			defer p.Close()
			report, err := info.Describe(p)
			if err != nil {
				return err
			}
			if err := out.report(report, func(w *render.Writer) { render.Info(w, report) }); err != nil {
				return err
			}
			if len(report.Problems) > 0 {
				return statusDamaged
			}
			return nil
		},
	}
	in.addFlags(cmd)
	out.addFlags(cmd)
	return cmd
}
