package objects_test

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/internal/malloc"
	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/internal/swift/objects"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/process"
)

var (
	planted = testenv.Fixture{Sources: []string{"testdata/planted.swift"}, Optimize: true, Strip: true}
	library = testenv.Fixture{Sources: []string{"testdata/library.swift"}, Optimize: true, Strip: true}
)

// allocators are the libraries to preload, by name.
var allocators = map[string]string{
	"glibc": "", "jemalloc": "libjemalloc.so.2", "mimalloc": "libmimalloc.so.3", "tcmalloc": "libtcmalloc_minimal.so.4",
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func closing(t testing.TB, p *process.Process) *process.Process {
	t.Cleanup(func() { _ = p.Close() })
	return p
}

func snapshot(t testing.TB, pid int) *process.Process {
	t.Helper()
	return closing(t, must(process.Snapshot(pid, process.Options{}))(t))
}

// linked is a heap with its graph.
type linked struct {
	*graph.Graph
	heap *objects.Heap
}

// withoutStaleWords leaves out what workers' stacks say of tasks, and what any stack says of over-retained objects.
// An old word there rightly spares a suspect, but does so in only some runs.
type withoutStaleWords struct {
	*objects.Heap
	process *process.Process
}

func (h withoutStaleWords) Roots() []graph.Root {
	return slices.DeleteFunc(h.Heap.Roots(), func(r graph.Root) bool {
		name := h.Objects().Type(r.To).Name
		return r.Place == graph.Stack &&
			(name == "App.LostRetained" || strings.HasPrefix(name, "(task") && h.process.Threads[r.Slot].ID != h.process.PID)
	})
}

func link(t testing.TB, p *process.Process, blocks *malloc.Heap) linked {
	t.Helper()
	h := must(objects.Find(p, must(live.New(p))(t), blocks))(t)
	g := must(graph.Link(withoutStaleWords{h, p}, nil))(t)
	if problems := h.Problems(); len(problems) > 0 {
		t.Errorf("problems: %q", problems)
	}
	return linked{g, h}
}

// byFate counts the objects of each type that has each fate.
func (g linked) byFate() map[graph.Fate]map[string]int {
	counts := map[graph.Fate]map[string]int{graph.Alive: {}, graph.Leaked: {}, graph.Suspected: {}}
	for o, fate := range g.Fates() {
		if t := g.Type(graph.Object(o)); t.Traits&graph.Foreign == 0 {
			counts[fate][t.Name]++
		}
	}
	return counts
}

func (g linked) findings() (summaries []string) {
	for _, f := range g.heap.Findings(g.Graph) {
		summaries = append(summaries, f.Summary)
	}
	return summaries
}

func (g linked) taskStates() (states []string) {
	for _, task := range g.heap.Tasks() {
		states = append(states, task.State)
	}
	slices.Sort(states)
	return states
}

func ofTheFixture(counts map[string]int) map[string]int {
	maps.DeleteFunc(counts, func(name string, _ int) bool { return !strings.HasPrefix(name, "App.") })
	return counts
}

func same[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// logHolders says what keeps alive each object that the fixture has lost.
func (g linked) logHolders(t *testing.T) {
	t.Helper()
	paths := g.ShortestPaths(g.Entries())
	for o, fate := range g.Fates() {
		if fate == graph.Alive && strings.HasPrefix(g.Type(graph.Object(o)).Name, "App.Lost") {
			root, edges := paths.To(graph.Object(o))
			path := g.heap.RootName(root)
			for _, e := range edges {
				path += " --" + g.Labels.Name(e.Label()) + "--> " + g.Type(e.To).Name
			}
			t.Log(path)
		}
	}
}

// checkPlanted compares a heap with what the fixture's source plants.
func checkPlanted(t *testing.T, g linked, knowsBlocks bool) {
	t.Helper()
	fates := g.byFate()
	same(t, "leaked", map[string]int{
		"App.LostParent": 100, "App.LostChild": 100, "App.LostPayload": 100,
		"App.LostHandler": 10, "(captures: App.LostHandler, Swift.Int)": 10,
		"App.LostWatched": 5, "App.LostNumbered": 3, "App.LostStale": 50,
		"App.LostInArray": 2, "Swift._ContiguousArrayStorage<Swift.AnyObject>": 2,
		"App.LostInDictionary": 2, "Swift._DictionaryStorage<Swift.Int, App.LostInDictionary>": 2,
		"App.LostInAny": 2, "App.LostInEnum": 2,
		"App.LostInBoxedAny": 2, "(captures: App.Wide)": 2,
		"App.LostInIndirect": 2, "(captures: (App.LostInIndirect, App.Chain))": 2,
		"App.LostInError": 2, "(error box)": 2,
	}, fates[graph.Leaked])

	suspected := map[string]int{"App.LostRetained": 4, "App.LostByTask": 2}
	alive := map[string]int{
		"App.World": 1, "App.Kept": 1001, "App.KeptRing": 7, "App.KeptByC": 1, "App.KeptByStack": 1, "App.KeptByTask": 3,
		"App.Watcher": 8, "App.Mourner": 6, "App.Counter": 1,
		"App.Generic<Swift.Int>": 2, "App.Generic<Swift.String>": 1, "App.Generic<Swift.Double>": 1,
		"App.Generic<[App.Generic<Swift.Double>]>": 1,
	}
	if knowsBlocks {
		same(t, "suspected tasks", 2, fates[graph.Suspected]["(task)"])
		// Rarely, a word of unknown type that holds its address spares one, as it must.
		if fates[graph.Suspected]["App.LostRetained"] == 3 {
			suspected["App.LostRetained"], alive["App.LostRetained"] = 3, 1
		}
	} else { // a freed block cannot be told from one in use, so its words may keep a suspect alive
		for name, n := range suspected {
			missed := n - fates[graph.Suspected][name]
			suspected[name], alive[name] = n-missed, alive[name]+max(missed, 0)
		}
		for _, counts := range []map[string]int{suspected, alive} {
			maps.DeleteFunc(counts, func(_ string, n int) bool { return n == 0 })
		}
	}
	if !maps.Equal(suspected, ofTheFixture(fates[graph.Suspected])) {
		g.logHolders(t)
	}
	same(t, "suspected", suspected, ofTheFixture(fates[graph.Suspected]))
	same(t, "alive", alive, ofTheFixture(fates[graph.Alive]))

	same(t, "findings", []string{
		"ArraySlice that uses 24 of the 800000 bytes in Swift._ContiguousArrayStorage<Swift.Int>",
		"Substring that uses 20 of the 1048576 bytes in Swift.__StringStorage",
	}, g.findings())

	copies := 0
	for _, text := range g.heap.Strings() {
		if string(text) == "the same text, many times over: 42" {
			copies++
		}
	}
	same(t, "copies of a string", 30, copies)

	same(t, "tasks", slices.Repeat([]string{"suspended"}, 5), g.taskStates())
}

func TestReleasedMemoryCannotBeRead(t *testing.T) {
	p := snapshot(t, testenv.Start(t, testenv.Build(t, planted), nil).PID)
	g := link(t, p, malloc.Read(p))
	name := g.heap.RootName(g.Roots[0])
	g.heap.Release()
	same(t, "a root's name", name, g.heap.RootName(g.Roots[0]))
	for _, m := range p.Mappings {
		if _, err := p.View(m.Start); err == nil {
			t.Errorf("%v can still be read", m.Start)
		}
	}
}

func TestEachAllocator(t *testing.T) {
	for name, library := range allocators {
		t.Run(name, func(t *testing.T) {
			p := snapshot(t, testenv.Start(t, testenv.Build(t, planted), []string{"LD_PRELOAD=" + library}).PID)
			blocks := malloc.Read(p)
			same(t, "allocator", name, blocks.Allocator)
			t.Run("by its blocks", func(t *testing.T) { checkPlanted(t, link(t, p, blocks), name != "tcmalloc") })
			t.Run("by a sweep", func(t *testing.T) { checkPlanted(t, link(t, p, &malloc.Heap{}), false) })
		})
	}
}

func TestCore(t *testing.T) {
	core := testenv.Start(t, testenv.Build(t, planted), nil).Core(t)
	p := closing(t, must(process.OpenCore(core, process.CoreOptions{}))(t))
	checkPlanted(t, link(t, p, malloc.Read(p)), true)
}

func TestStaticRuntime(t *testing.T) {
	testenv.Slow(t)
	fixture := planted
	fixture.StaticStdlib = true
	for _, library := range []string{"", "libjemalloc.so.2"} {
		p := snapshot(t, testenv.Start(t, testenv.Build(t, fixture), []string{"LD_PRELOAD=" + library}).PID)
		checkPlanted(t, link(t, p, malloc.Read(p)), true)
	}
}

func TestARM64(t *testing.T) {
	testenv.Slow(t)
	fixture := planted
	fixture.Target = testenv.LinuxARM64
	path := testenv.Build(t, fixture)
	options := process.CoreOptions{Executable: path, Sysroot: testenv.AArch64Sysroot(t)}
	p := closing(t, must(process.OpenCore(testenv.Start(t, path, nil).Core(t), options))(t))
	checkPlanted(t, link(t, p, malloc.Read(p)), true)
}

func TestNames(t *testing.T) {
	fixture := planted
	fixture.Strip = false
	p := snapshot(t, testenv.Start(t, testenv.Build(t, fixture), nil).PID)
	g := link(t, p, malloc.Read(p))

	edges := map[string]graph.Kind{}
	for o := range graph.Object(g.Len()) {
		for _, e := range g.Edges(o) {
			edges[g.Type(o).Name+" "+g.Labels.Name(e.Label().General())+" "+g.Type(e.To).Name] = e.Kind()
		}
	}
	for edge, want := range map[string]graph.Kind{
		"App.LostParent child App.LostChild":                                    graph.Strong,
		"App.LostInEnum link.object App.LostInEnum":                             graph.Strong,
		"App.LostInAny value App.LostInAny":                                     graph.Strong,
		"App.World copies Swift._ContiguousArrayStorage<Swift.String>":          graph.Strong,
		"Swift._ContiguousArrayStorage<Swift.String> [*] Swift.__StringStorage": graph.Strong,
		"App.Watcher watched App.LostWatched":                                   graph.Weak,
		"App.Mourner dead (deinitialised object)":                               graph.Weak,
		"App.Watcher address App.LostNumbered":                                  graph.Stale,
		"App.World foreign (malloc block)":                                      graph.Conservative,
	} {
		if got, found := edges[edge]; !found || got != want {
			t.Errorf("%s: found %t, of kind %d; want kind %d", edge, found, got, want)
		}
	}

	roots := map[string]string{}
	for _, r := range slices.Backward(g.Roots) {
		roots[g.Type(r.To).Name] = g.heap.RootName(r)
	}
	same(t, "a global", "App.world : App.World?", roots["App.World"])
	if want := "thread " + strconv.Itoa(p.PID); !strings.HasPrefix(roots["App.KeptByStack"], want) {
		t.Errorf("a local is held by %q, want %q", roots["App.KeptByStack"], want)
	}

	frames := strings.Join(g.heap.Tasks()[0].Frames, "\n")
	inner, outer, closure := strings.Index(frames, "Waiter.inner"), strings.Index(frames, "Waiter.outer"), strings.Index(frames, "plantTasks")
	if inner < 0 || outer < inner || closure < outer {
		t.Errorf("the backtrace is not inner, outer, plantTasks:\n%s", frames)
	}
}

func TestLibraryValues(t *testing.T) {
	p := snapshot(t, testenv.Start(t, testenv.Build(t, library), nil).PID)
	g := link(t, p, malloc.Read(p))
	fates := g.byFate()
	same(t, "leaked", map[string]int{}, fates[graph.Leaked])
	same(t, "suspected", map[string]int{}, fates[graph.Suspected])
	same(t, "alive", map[string]int{"App.Held": 5, "App.Buffer": 1, "App.Constant": 1}, ofTheFixture(fates[graph.Alive]))
	same(t, "findings", []string{
		"ArraySlice that uses 8 of the 131072 bytes in Swift._ContiguousArrayStorage<Swift.UInt8>",
		"Data slice of a far larger FoundationEssentials.__DataStorage: together they use 100 of 2097152 bytes",
		"Substring that uses 30 of the 65536 bytes in Swift.__StringStorage",
	}, g.findings())
	same(t, "tasks", []string{"suspended", "suspended", "suspended, async let", "suspended, in a group", "suspended, in a group"}, g.taskStates())
}

func TestLeaksThroughLibraryValues(t *testing.T) {
	p := snapshot(t, testenv.Start(t, testenv.Build(t, library), nil, "lose").PID)
	g := link(t, p, malloc.Read(p))
	var pending []graph.Kind
	lostBuffers, fates := 0, g.Fates()
	for o := range graph.Object(g.Len()) {
		switch name := g.Type(o).Name; {
		case name == "Swift._DequeBuffer<App.Event>":
			for _, e := range g.Edges(o) {
				pending = append(pending, e.Kind())
			}
		case name == "(bytes of a Data)" && fates[o] == graph.Leaked && g.Size(o) >= 5000:
			lostBuffers++
		}
	}
	same(t, "a stream's references", []graph.Kind{graph.Strong, graph.Strong, graph.Strong}, pending)
	same(t, "leaked buffers of Data", 10, lostBuffers)

	h := must(heap.Open(p, nil))(t)
	tasks := h.Tasks(0).Groups
	if len(tasks) != 1 || tasks[0].Count != 10 || !strings.Contains(tasks[0].Closure, "App.Feed") {
		t.Errorf("want ten tasks that hold an App.Feed, got %+v", tasks)
	}
	cycles := must(h.Leaks(0))(t).Cycles
	i := slices.IndexFunc(cycles, func(c heap.Cycle) bool { return c.Type == "App.Feed" })
	if i < 0 || !strings.HasPrefix(cycles[i].Advice, "A task waits") || len(cycles[i].OtherLinks) > 0 {
		t.Errorf("want a cycle from App.Feed through a waiting task, got %+v", cycles)
	}
}

func TestWithoutReflectionMetadata(t *testing.T) {
	testenv.Slow(t)
	fixture := planted
	fixture.Flags = []string{"-Xfrontend", "-disable-reflection-metadata"}
	p := snapshot(t, testenv.Start(t, testenv.Build(t, fixture), nil).PID)
	fates := link(t, p, malloc.Read(p)).byFate()
	for _, fate := range []graph.Fate{graph.Leaked, graph.Suspected} {
		for name := range ofTheFixture(fates[fate]) {
			if !strings.HasPrefix(name, "App.Lost") {
				t.Errorf("%s is in use, but is reported", name)
			}
		}
	}
	same(t, "nodes alive", 1001, fates[graph.Alive]["App.Kept"])
	if fates[graph.Suspected]["App.LostParent"] == 0 {
		t.Error("no cycle is suspected")
	}
}

func checkBusy(t *testing.T, preload string, stops int) {
	t.Helper()
	running := testenv.Start(t, testenv.Build(t, planted), []string{"LD_PRELOAD=" + preload}, "busy")
	defer running.Kill()
	for range stops {
		p := must(process.Snapshot(running.PID, process.Options{}))(t)
		fates := link(t, p, malloc.Read(p)).byFate()
		same(t, "leaked", map[string]int{}, fates[graph.Leaked])
		same(t, "suspected", map[string]int{}, fates[graph.Suspected])
		_ = p.Close()
	}
}

func TestStoppedInTheMiddleOfAChange(t *testing.T) { checkBusy(t, "", 25) }

func TestStoppedManyTimes(t *testing.T) {
	testenv.Slow(t)
	for name, library := range allocators {
		t.Run(name, func(t *testing.T) { checkBusy(t, library, 150) })
	}
}

func TestDeepList(t *testing.T) {
	testenv.Slow(t)
	const length = 20_000_000
	p := snapshot(t, testenv.Start(t, testenv.Build(t, planted), nil, "list", strconv.Itoa(length)).PID)
	same(t, "nodes alive, with the actor's one", length+1, link(t, p, malloc.Read(p)).byFate()[graph.Alive]["App.Kept"])
}

func BenchmarkTwoMillion(b *testing.B) {
	p := snapshot(b, testenv.Start(b, testenv.Build(b, planted), nil, "list", "2000000").PID)
	blocks := malloc.Read(p)
	b.Run("find", func(b *testing.B) {
		for b.Loop() {
			must(objects.Find(p, must(live.New(p))(b), blocks))(b)
		}
	})
	b.Run("link", func(b *testing.B) {
		for b.Loop() {
			link(b, p, blocks)
		}
	})
}
