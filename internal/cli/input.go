package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/program"
)

// input holds the flags that say how to open a FILE.
type input struct{ options image.Options }

func (in *input) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&in.options.Arch, "arch", "", "read the slice for `ARCH` in a fat file (default arm64)")
	_ = cmd.RegisterFlagCompletionFunc("arch", // fails only for a flag that does not exist
		cobra.FixedCompletions([]string{"arm64", "arm64e", "x86_64"}, cobra.ShellCompDirectiveNoFileComp))
}

// open opens a program, and says which slice it took if the choice was its own.
func (in *input) open(path string) (*program.Program, error) {
	p, err := program.Open(path, in.options)
	if err != nil {
		return nil, err
	}
	if img := p.Image; len(img.Slices) > 1 && in.options.Arch == "" {
		warn("reading the %s slice of %s; --arch chooses another", img.Slice, strings.Join(img.Slices, ", "))
	}
	return p, nil
}
