package cli

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/internal/render"
)

func newHeapSaveCommand() *cobra.Command {
	var (
		from target
		out  output
	)
	cmd := &cobra.Command{
		Use:   "save (-p PID | CORE) -o FILE",
		Short: "Save a process as one core that opens alone on any machine",
		Long: `Save a process as a standard ELF core that also holds the program and its
libraries. It holds every secret of the process, so only its owner may read it.`,
		Example: `  bonnet heap save -p 4242 -o server.core
  bonnet heap save core.4242 --sysroot rootfs -o server.core
  bonnet heap save -p 4242 -o - | zstd > server.core.zst`,
		Args: from.only,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if out.path == "" || out.path == "-" && render.IsTerminal(os.Stdout) {
				return usageError(cmd, "heap save needs -o FILE")
			}
			p, err := from.snapshot()
			if err != nil {
				return err
			}
			defer p.Close()
			if err := out.spareProcess(from.core, p); err != nil {
				return err
			}
			if err := writeSecret(out.path, p.Save); err != nil {
				return err
			}
			return warnOfDamage(p.Problems())
		},
	}
	from.addFlags(cmd)
	cmd.Flags().StringVarP(&out.path, "output", "o", "", "write the core to `FILE`, or to standard output for -")
	restrict(cmd, "output", checkOutput)
	inSection(cmd, outputSection, "output")
	return cmd
}

// writeSecret is writeWhole for a file that only its owner may read, whatever it replaces.
func writeSecret(path string, produce func(io.Writer) error) error {
	if path == "-" {
		return produce(os.Stdout)
	}
	return writeWholeWithin(0o600, path, produce)
}
