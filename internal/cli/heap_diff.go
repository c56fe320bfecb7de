package cli

import (
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/internal/render"
)

func newHeapDiffCommand() *cobra.Command {
	var f heapFlags
	var interval time.Duration
	cmd := f.addTo(&cobra.Command{
		Use:   "diff (OLD NEW | -p PID --for TIME)",
		Short: "Show which types grew, between two cores or over a time",
		Long: `Show which types grew: from the core OLD to the core NEW, or in a process, which
is read twice, TIME apart.`,
		Example: `  bonnet heap diff -p 4242 --for 30s
  bonnet heap diff morning.core evening.core`,
		RunE: func(cmd *cobra.Command, args []string) error {
			rest, err := f.from.take(cmd, args)
			if err != nil {
				return err
			}
			later := f.from
			switch live := f.from.pid != 0; {
			case live && len(rest) == 0 && interval > 0:
			case !live && len(rest) == 1 && interval == 0:
				later.core = rest[0]
			default:
				return usageError(cmd, "heap diff takes either two cores, or -p PID with --for and a time such as 30s")
			}
			due := time.Now().Add(interval)
			before, err := takeCensus(&f.from, &f.out, heap.CensusOptions{})
			if err != nil {
				return err
			}
			waitUntil(due)
			after, err := takeCensus(&later, &f.out, heap.CensusOptions{})
			if err != nil {
				return err
			}
			r := heap.Compare(before, after, f.limit)
			return f.show(r, r.Origin, func(w *render.Writer) { render.HeapDiff(w, r) })
		},
	})
	addForFlag(cmd, &interval)
	return cmd
}

// waitUntil sleeps, with a bar on a terminal.
func waitUntil(due time.Time) {
	const frame = 200 * time.Millisecond
	if total := time.Until(due); render.IsTerminal(os.Stderr) {
		for left := total; left > 0; left = time.Until(due) {
			drawProgress("waiting", uint64(total-left), uint64(total))
			time.Sleep(min(left, frame))
		}
		drawProgress("", 0, 0)
	}
	time.Sleep(time.Until(due))
}
