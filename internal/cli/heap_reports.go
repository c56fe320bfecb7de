package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/lookup"
)

func newHeapCensusCommand() *cobra.Command {
	var f heapFlags
	var strings bool
	cmd := f.addTo(&cobra.Command{
		Use:   "census (-p PID | CORE)",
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

func newHeapInstancesCommand() *cobra.Command {
	var f heapFlags
	var offset int
	cmd := f.addTo(&cobra.Command{
		Use:   "instances (-p PID | CORE) TYPE",
		Short: "List the objects of one type, each with a preview of its value",
		Long: `List the objects of one type of the census, the largest first, each with a preview
of its value. Give an address to print for the whole value, or to why for its owners.`,
		Example: `  bonnet heap instances -p 4242 Session
  bonnet heap instances core.4242 ARR_WORDS -n 50 --offset 50`,
		RunE: func(cmd *cobra.Command, args []string) error {
			name, err := f.subject(cmd, args, "TYPE")
			if err != nil {
				return err
			}
			r, err := analyse(&f.from, []*output{&f.out}, func(h *heap.Heap) (*heap.Instances, error) {
				collectLessOften()
				return h.Instances(name, offset, f.limit)
			})
			if err != nil {
				return negativeIfMissing(err)
			}
			return f.show(r, r.Origin, func(w *render.Writer) { render.Instances(w, r) })
		},
	})
	addCountFlag(cmd, &offset, "offset", "", 0, "pass over the first `N` objects")
	return cmd
}

// subject takes the target from args, and returns the one argument after it.
func (f *heapFlags) subject(cmd *cobra.Command, args []string, what string) (string, error) {
	args, err := f.from.take(cmd, args)
	if err != nil {
		return "", err
	}
	if len(args) != 1 || args[0] == "" {
		return "", usageError(cmd, "%s takes one %s after its target", commandName(cmd), what)
	}
	return args[0], nil
}

func newHeapTopCommand() *cobra.Command {
	var f heapFlags
	var profile output
	var under string
	cmd := f.addTo(&cobra.Command{
		Use:   "top (-p PID | CORE)",
		Short: "Show what keeps the most memory alive",
		Long: `Show what keeps the most memory alive: the dominator tree, in which a row retains
all that would be freed with it. A list or a tree of one type is one row.`,
		Example: `  bonnet heap top -p 4242
  bonnet heap top core.4242 --pprof heap.pb.gz && go tool pprof -http=: heap.pb.gz`,
		Args: f.from.only,
		RunE: func(cmd *cobra.Command, _ []string) error {
			start, err := lookup.ParseAddress(cmp.Or(under, "0"))
			if err != nil {
				return usageError(cmd, "--under: %v", err)
			}
			r, err := analyseGraph(&f.from, []*output{&f.out, &profile}, func(h *heap.Heap) (*heap.Top, error) {
				owners, err := h.Owners()
				if err != nil {
					return nil, err
				}
				if profile.path != "" {
					whole, err := owners.Top(0, 0)
					if err != nil {
						return nil, err
					}
					if err := profile.write(whole.WriteProfile); err != nil {
						return nil, err
					}
				}
				return owners.Top(start, f.limit)
			})
			if err != nil {
				return err
			}
			return f.show(r, r.Origin, func(w *render.Writer) { render.Top(w, r) })
		},
	})
	cmd.Flags().StringVar(&under, "under", "", "show only what is under the row whose largest object is at `ADDR`")
	addProfileFlag(cmd, &profile.path)
	return cmd
}

func newHeapWhyCommand() *cobra.Command {
	var f heapFlags
	return f.addTo(&cobra.Command{
		Use:   "why (-p PID | CORE) (ADDR | TYPE)",
		Short: "Show the shortest strong paths from a root to an object or a type",
		Example: `  bonnet heap why -p 4242 Session
  bonnet heap why core.4242 0x55d0c8a012c0`,
		RunE: func(cmd *cobra.Command, args []string) error {
			subject, err := f.subject(cmd, args, "ADDR or TYPE")
			if err != nil {
				return err
			}
			r, err := analyseGraph(&f.from, []*output{&f.out}, func(h *heap.Heap) (*heap.Why, error) { return h.Why(subject, f.limit) })
			if err != nil {
				return negativeIfMissing(err)
			}
			return f.show(r, r.Origin, func(w *render.Writer) { render.Why(w, r) })
		},
	})
}

func newHeapLeaksCommand() *cobra.Command {
	var f heapFlags
	return f.addTo(&cobra.Command{
		Use:   "leaks (-p PID | CORE)",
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
		Use:     "tasks (-p PID | CORE)",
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
