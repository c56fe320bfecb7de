package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/internal/render"
)

func newHeapCensusCommand() *cobra.Command {
	var f heapFlags
	var strings bool
	cmd := f.addTo(&cobra.Command{
		Use:   "census {-p PID | CORE}",
		Short: "Count objects by type, and explain the resident size",
		Example: `  bonnet heap census -p 4242
  bonnet heap census core.4242 --strings -n 50`,
		Args: f.from.only,
		RunE: func(*cobra.Command, []string) error {
			r, err := takeCensus(&f.from, &f.out, heap.CensusOptions{Limit: f.limit, Strings: strings})
			if err != nil {
				return err
			}
			return f.show(r, r.Origin, func(w *render.Writer) { render.Census(w, r) })
		},
	})
	cmd.Flags().BoolVar(&strings, "strings", false, "also list the strings that are stored more than once")
	return cmd
}

func takeCensus(from *target, out *output, opts heap.CensusOptions) (*heap.Census, error) {
	return analyse(from, []*output{out}, func(h *heap.Heap) (*heap.Census, error) { return h.Census(opts), nil })
}

func newHeapTopCommand() *cobra.Command {
	var f heapFlags
	var profile output
	cmd := f.addTo(&cobra.Command{
		Use:   "top {-p PID | CORE}",
		Short: "Show what keeps the most memory alive",
		Long: `Show what keeps the most memory alive: the dominator tree, in which a row retains
all that would be freed with it. A list or a tree of one type is one row.`,
		Example: `  bonnet heap top -p 4242
  bonnet heap top core.4242 --pprof heap.pb.gz && go tool pprof -http=: heap.pb.gz`,
		Args: f.from.only,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if profile.path == "-" {
				return usageError(cmd, "--pprof needs a file, as the report goes to standard output")
			}
			r, err := analyseGraph(&f.from, []*output{&f.out, &profile}, func(h *heap.Heap) (*heap.Top, error) {
				if profile.path != "" {
					whole, err := h.Top(0)
					if err != nil {
						return nil, err
					}
					if err := profile.write(whole.WriteProfile); err != nil {
						return nil, err
					}
				}
				return h.Top(f.limit)
			})
			if err != nil {
				return err
			}
			return f.show(r, r.Origin, func(w *render.Writer) { render.Top(w, r) })
		},
	})
	cmd.Flags().StringVar(&profile.path, "pprof", "", "also write the whole tree to `FILE` as a pprof profile")
	return cmd
}

func newHeapWhyCommand() *cobra.Command {
	var f heapFlags
	return f.addTo(&cobra.Command{
		Use:   "why {-p PID | CORE} {ADDR | TYPE}",
		Short: "Show the shortest strong paths from a root to an object or a type",
		Example: `  bonnet heap why -p 4242 Session
  bonnet heap why core.4242 0x55d0c8a012c0`,
		RunE: func(cmd *cobra.Command, args []string) error {
			args, err := f.from.take(cmd, args)
			if err != nil {
				return err
			}
			if len(args) != 1 || args[0] == "" {
				return usageError(cmd, "why takes one ADDR or TYPE after its target")
			}
			r, err := analyseGraph(&f.from, []*output{&f.out}, func(h *heap.Heap) (*heap.Why, error) { return h.Why(args[0], f.limit) })
			if errors.Is(err, heap.ErrNoMatch) {
				warn("%v", err)
				return statusNegative
			} else if err != nil {
				return err
			}
			return f.show(r, r.Origin, func(w *render.Writer) { render.Why(w, r) })
		},
	})
}

func newHeapLeaksCommand() *cobra.Command {
	var f heapFlags
	return f.addTo(&cobra.Command{
		Use:   "leaks {-p PID | CORE}",
		Short: "Find retain cycles, over-retained objects and wasted buffers",
		Long: `Find retain cycles, objects that nothing in memory points to, and reachable waste
such as a slice that keeps a large buffer alive. The status is 1 if there is any.`,
		Example: `  bonnet heap leaks -p 4242
  bonnet heap leaks core.4242 --json`,
		Args: f.from.only,
		RunE: func(*cobra.Command, []string) error {
			r, err := analyseGraph(&f.from, []*output{&f.out}, func(h *heap.Heap) (*heap.Leaks, error) { return h.Leaks(f.limit) })
			if err != nil {
				return err
			}
			if err = f.show(r, r.Origin, func(w *render.Writer) { render.Leaks(w, r) }); err == nil && r.Found() {
				return statusNegative
			}
			return err
		},
	})
}

func newHeapTasksCommand() *cobra.Command {
	var f heapFlags
	return f.addTo(&cobra.Command{
		Use:     "tasks {-p PID | CORE}",
		Short:   "List tasks, grouped by where they wait",
		Example: `  bonnet heap tasks -p 4242`,
		Args:    f.from.only,
		RunE: func(*cobra.Command, []string) error {
			r, err := analyse(&f.from, []*output{&f.out}, func(h *heap.Heap) (*heap.Tasks, error) { return h.Tasks(f.limit), nil })
			if err != nil {
				return err
			}
			return f.show(r, r.Origin, func(w *render.Writer) { render.Tasks(w, r) })
		},
	})
}
