package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/process"
)

// output holds the flags that say where a report goes, and in what form.
type output struct {
	json bool
	path string
}

func (o *output) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.json, "json", false, "write the report as JSON")
	cmd.Flags().StringVarP(&o.path, "output", "o", "", "write the report to `FILE`")
	restrict(cmd, "output", checkOutput)
	inSection(cmd, outputSection, "json", "output")
}

// addFormatFlag adds a flag that chooses a form other than text and JSON.
func addFormatFlag(cmd *cobra.Command, chosen *bool, name, format string) {
	cmd.Flags().BoolVar(chosen, name, false, "write the report as "+format)
	inSection(cmd, outputSection, name)
	exclusive(cmd, name, "json")
}

func addSARIFFlag(cmd *cobra.Command, chosen *bool) {
	addFormatFlag(cmd, chosen, "sarif", "SARIF, for code review")
}

func checkOutput(path string) error {
	if path == "-" {
		return nil
	}
	return checkDestination(path)
}

// spare fails if the report would replace input.
func (o *output) spare(input string) error {
	if o.path == "" || o.path == "-" {
		return nil
	}
	// A path that leads to no file has nothing to lose.
	if written, err := os.Stat(o.path); err == nil {
		if read, err := os.Stat(input); err == nil && os.SameFile(read, written) {
			return fmt.Errorf("writing %s would replace the file that is being read", o.path)
		}
	}
	return nil
}

// spareImages is spare for each binary of a selection.
func (o *output) spareImages(s *selection) error {
	for _, m := range s.members {
		if err := o.spare(m.Path()); err != nil {
			return err
		}
	}
	return nil
}

// spareProcess is spare for a target's core, if it has one, and its binaries.
func (o *output) spareProcess(core string, p *process.Process) error {
	for _, module := range p.Modules {
		if err := o.spare(module.Image.Path); err != nil {
			return err
		}
	}
	return o.spare(core)
}

// write calls produce with standard output, or with the file that -o names.
func (o *output) write(produce func(io.Writer) error) error {
	if o.path == "" || o.path == "-" {
		return produce(os.Stdout)
	}
	return writeWhole(o.path, produce)
}

// report writes a report as JSON if that was asked for, and otherwise with text.
func (o *output) report(report any, text func(*render.Writer)) error {
	return o.write(func(w io.Writer) error { return o.render(w, report, text) })
}

func (o *output) render(w io.Writer, report any, text func(*render.Writer)) error {
	if o.json {
		return render.JSON(w, report)
	}
	return render.Text(w, text)
}
