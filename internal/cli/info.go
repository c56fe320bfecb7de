package cli

import (
	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/info"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/program"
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
  bonnet App.ipa --image Widgets.appex
  bonnet App --arch x86_64 --json`,
		Args: oneFile,
		RunE: func(_ *cobra.Command, args []string) error {
			return reportEach(&in, &out, args[0], describe)
		},
	}
	in.addFlags(cmd)
	out.addFlags(cmd)
	return cmd
}

func describe(p *program.Program, several bool) (finding, error) {
	report, err := info.Describe(p)
	if err != nil {
		return finding{}, err
	}
	if several {
		report.Next = report.Next[:0]
	} else {
		report.ListOtherImages(p)
	}
	return finding{report: report, problems: report.Problems, text: func(w *render.Writer) { render.Info(w, report) }}, nil
}
