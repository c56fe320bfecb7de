package cli

import (
	"os"
	"sync"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/internal/render"
)

func newHeapCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "heap",
		Short: "Count the objects of a process or core, and find what keeps them alive",
		Long: `Count the objects of a running Linux program or its core, and find what keeps them
alive. A process is stopped only while its memory is copied.`,
		Example: `  bonnet heap census -p 4242
  bonnet heap leaks core.4242
  bonnet heap why -p 4242 Session`,
		RunE: helpOrRefuse,
	}
	cmd.AddCommand(newHeapCensusCommand(), newHeapInstancesCommand(), newHeapTopCommand(), newHeapWhyCommand(),
		newHeapLeaksCommand(), newHeapTasksCommand(), newHeapDiffCommand(), newHeapSaveCommand())
	return cmd
}

// heapFlags are the flags that all heap reports share.
type heapFlags struct {
	from  target
	out   output
	limit int
}

func (f *heapFlags) addTo(cmd *cobra.Command) *cobra.Command {
	f.from.addFlags(cmd)
	f.out.addFlags(cmd)
	addLimitFlag(cmd, &f.limit)
	return cmd
}

// analyse returns a report on the heap of a target. The report borrows nothing from the target, which is closed.
func analyse[R any](from *target, outputs []*output, report func(*heap.Heap) (R, error)) (r R, err error) {
	p, err := from.snapshot()
	if err != nil {
		return r, err
	}
	defer p.Close()
	for _, out := range outputs {
		if err := out.spareProcess(from.core, p); err != nil {
			return r, err
		}
	}
	var progress heap.Progress
	if render.IsTerminal(os.Stderr) {
		var drawing sync.Mutex
		progress = func(stage string, done, total int) {
			drawing.Lock()
			defer drawing.Unlock()
			drawProgress(stage, uint64(done), uint64(total))
		}
		defer drawProgress("", 0, 0)
	}
	collectOften()
	h, err := heap.Open(p, progress)
	if err != nil {
		return r, err
	}
	return report(h)
}

// analyseGraph is analyse for a report that needs only the references, and so can have the room of the target's copy.
func analyseGraph[R any](from *target, outputs []*output, report func(*heap.Heap) (R, error)) (R, error) {
	return analyse(from, outputs, func(h *heap.Heap) (r R, err error) {
		if err := h.Release(); err != nil {
			return r, err
		}
		return report(h)
	})
}

// show writes a report, and then warns of what it lacks.
func (f *heapFlags) show(report any, origin heap.Origin, text func(*render.Writer)) error {
	if err := f.out.report(report, text); err != nil {
		return err
	}
	return warnOfDamage(origin.Problems)
}
