package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/container"
	"github.com/bonnet/bonnet/info"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/program"
)

type infoCommand struct {
	in       input
	out      output
	archives map[*container.Binary]*info.Archive
}

func newInfoCommand() *cobra.Command {
	c := infoCommand{archives: map[*container.Binary]*info.Archive{}}
	cmd := &cobra.Command{
		Use:   "info FILE",
		Short: "Say what a binary is, what it holds, and what to try next",
		Example: `  bonnet info App
  bonnet App.ipa --image Widgets.appex
  bonnet App --arch x86_64 --json`,
		Args: oneFile,
		RunE: func(_ *cobra.Command, args []string) error {
			return reportEach(&c.in, &c.out, args[0], c.analyse)
		},
	}
	c.in.addFlags(cmd)
	c.out.addFlags(cmd)
	return cmd
}

func (c *infoCommand) analyse(p *program.Program, several bool) (finding, error) {
	report, err := info.Describe(p)
	if err != nil {
		return finding{}, err
	}
	if several {
		report.Next = report.Next[:0]
	} else {
		report.ListOtherImages(p)
	}
	f := finding{report: report, problems: report.Problems, listed: true}
	if !several || !c.sumsUp(p.Member) {
		f.text = func(w *render.Writer) { render.Info(w, report) }
		return f, nil
	}
	archive := c.archives[p.Member.Binary]
	if archive == nil {
		archive = new(info.Archive)
		c.archives[p.Member.Binary] = archive
	}
	archive.Add(p, report)
	f.summary = func(w *render.Writer) { render.InfoArchive(w, archive) }
	return f, nil
}

// sumsUp reports whether m is an object that was asked for only as a part of its archive.
func (c *infoCommand) sumsUp(m *container.Member) bool {
	return m.Object != "" && !strings.HasSuffix(strings.TrimSuffix(c.in.image, ")"), m.Object)
}
