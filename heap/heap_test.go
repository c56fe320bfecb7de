package heap_test

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/pprof/profile"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
)

// A toy is a language whose objects all take 16 bytes.
type toy struct {
	graph.Language
	types  []graph.Type // one for each object, so that reports must join them by name
	fields [][]field
	counts []uint32
	roots  []graph.Root
	texts  []string // of the first objects
}

type field struct {
	name string
	to   graph.Object
}

func (t *toy) add(typ string) graph.Object {
	t.types, t.fields, t.counts = append(t.types, graph.Type{Name: typ}), append(t.fields, nil), append(t.counts, 0)
	return graph.Object(len(t.types) - 1)
}

func (t *toy) set(from graph.Object, name string, to graph.Object) {
	t.fields[from] = append(t.fields[from], field{name, to})
	t.counts[to]++
}

func (t *toy) global(o graph.Object) {
	t.roots = append(t.roots, graph.Root{To: o})
	t.counts[o]++
}

// list links n new objects by their field next, and returns the ends.
func (t *toy) list(typ string, n int) (first, last graph.Object) {
	first = t.add(typ)
	for last = first; int(last-first) < n-1; last++ {
		t.set(last, "next", t.add(typ))
	}
	return first, last
}

func (t *toy) Objects() *graph.Objects {
	var batch graph.Batch
	for i := range t.types {
		batch.Add(uint64(i+1)*16, 16, graph.TypeID(i))
	}
	return must(graph.NewObjects(t.types, &batch))
}

func (t *toy) Scanner(labels *graph.Labels) func(graph.Object, *graph.Row) {
	return func(o graph.Object, row *graph.Row) {
		for _, f := range t.fields[o] {
			row.Add(f.to, labels.Intern(f.name), graph.Strong)
		}
	}
}

func (t *toy) Strings() iter.Seq2[graph.Object, []byte] {
	return func(yield func(graph.Object, []byte) bool) {
		for o, text := range t.texts {
			if !yield(graph.Object(o), []byte(text)) {
				return
			}
		}
	}
}

func (t *toy) Roots() []graph.Root                   { return t.roots }
func (t *toy) RootName(graph.Root) string            { return "shared" }
func (t *toy) Count(o graph.Object) uint32           { return t.counts[o] }
func (t *toy) Findings(*graph.Graph) []graph.Finding { return nil }
func (t *toy) Problems() []string                    { return nil }
func (t *toy) heap() *heap.Heap                      { return heap.New("Toy", t) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func objects(n int) heap.Amount { return heap.Amount{Count: n, Bytes: int64(16 * n)} }

func TestAPairLeaks(t *testing.T) {
	var program toy
	parent, child := program.add("Parent"), program.add("Child")
	program.set(parent, "child", child)
	program.set(child, "parent", parent)

	leaks := must(program.heap().Leaks(0))
	expect(t, leaks.Total, objects(2))
	expect(t, leaks.Cycles[0].Advice, "Making Child.parent or Parent.child weak would break it.")
}

func TestRingsOfAnyLengthAreOneShape(t *testing.T) {
	var program toy
	for _, n := range []int{1, 5, 1000} {
		first, last := program.list("Node", n)
		program.set(last, "next", first)
		program.set(last, "payload", program.add("Payload"))
	}
	retained, _ := program.list("Handle", 3)
	program.counts[retained]++

	r := must(program.heap().Leaks(0))
	expect(t, []heap.Amount{r.Total, r.Suspected}, []heap.Amount{objects(1012), objects(3)})
	expect(t, []int{len(r.Cycles), len(r.Orphans)}, []int{1, 1})
	c := r.Cycles[0]
	expect(t, []int{c.Count, c.Smallest, c.Largest, len(c.Steps), c.Steps[0].Repeat}, []int{3, 1, 1000, 1, 1000})
	expect(t, c.Keeps, []heap.TypeRow{{Type: "Payload", Amount: objects(3)}})
	expect(t, r.Orphans[0].Keeps, []heap.TypeRow{{Type: "Handle", Amount: objects(2)}})
}

func TestAdviceNamesOnlyWhatWorks(t *testing.T) {
	var program toy
	owner, a, b := program.add("Owner"), program.add("Part"), program.add("Part")
	program.set(owner, "left", a)
	program.set(owner, "right", b)
	program.set(a, "owner", owner)
	program.set(b, "owner", owner)
	c := must(program.heap().Leaks(0)).Cycles[0]
	expect(t, c.Advice, "Making Part.owner weak would break it.")
	expect(t, c.OtherLinks, []heap.Link{{From: "Owner", Field: "right", To: "Part"}})
}

func longList() *toy {
	program := &toy{}
	first, last := program.list("App.Node", 5000)
	for o := first; o <= last; o++ {
		program.set(o, "item", program.add("App.Item<Int>"))
	}
	program.global(first)
	return program
}

func TestTopUnderANode(t *testing.T) {
	program := longList()
	other, _ := program.list("App.Other", 3)
	program.global(other)
	owners := must(program.heap().Owners())
	items := must(owners.Top(0, 0)).Children[0].Children[0]
	r := must(owners.Top(items.Example, 1))
	expect(t, []int{len(r.Children), r.Rest.Count}, []int{1, 3})
	expect(t, r.Children[0].Children, []*heap.Node{items})
	if _, err := owners.Top(1, 0); !errors.Is(err, heap.ErrNoMatch) {
		t.Errorf("under no node: %v", err)
	}
}

func TestTopFoldsAList(t *testing.T) {
	h := longList().heap()
	r := must(h.Top(0))
	expect(t, len(r.Children), 1)
	list := r.Children[0]
	expect(t, []heap.Amount{list.Amount, list.Retained, list.Children[0].Retained},
		[]heap.Amount{objects(5000), objects(10000), objects(5000)})
	expect(t, []string{list.Root.Name, list.Children[0].Field}, []string{"shared", "item"})
	expect(t, must(h.Top(1)).Children[0].Rest, heap.Rest{Rows: 1, Amount: objects(5000)})

	var file bytes.Buffer
	if err := r.WriteProfile(&file); err != nil {
		t.Fatal(err)
	}
	items := must(profile.Parse(&file)).Sample[1]
	expect(t, items.Value, []int64{5000, 80000})
	expect(t, items.Location[1].Line[0].Function.Name, "App.Node")
}

func TestWhy(t *testing.T) {
	h := longList().heap()
	r := must(h.Why("Item", 0))
	expect(t, r.Total, objects(5000))
	steps := r.Paths[0].Steps
	expect(t, []any{len(steps), steps[1].Field, steps[1].Repeat, steps[2].Field}, []any{3, "next", 4999, "item"})
	expect(t, must(h.Why((steps[2].Address + 8).String(), 0)).Paths[0].Steps, steps)
	for _, subject := range []string{"0x1", "Missing"} {
		if _, err := h.Why(subject, 0); !errors.Is(err, heap.ErrNoMatch) {
			t.Errorf("why %s: got %v, want no match", subject, err)
		}
	}
}

func TestDuplicatesAndDiff(t *testing.T) {
	var program toy
	program.list("Node", 3)
	program.texts = []string{"twice", "once", "twice"}
	before := program.heap().Census(heap.CensusOptions{Strings: true})
	expect(t, before.Strings.Duplicates,
		[]heap.Duplicate{{Text: "twice", Length: 5, Amount: heap.Amount{Count: 2, Bytes: 16}, Example: 48}})

	program.types[0].Name = "Head"
	expect(t, heap.Compare(before, program.heap().Census(heap.CensusOptions{}), 0).Types, []heap.Change{
		{TypeRow: heap.TypeRow{Type: "Head", Amount: objects(1)}, After: objects(1)},
		{TypeRow: heap.TypeRow{Type: "Node", Amount: objects(-1)}, After: objects(2)},
	})
}

func TestInstancesFromAnOffset(t *testing.T) {
	var program toy
	program.list("App.Node", 1000)

	nodes := must(program.heap().Instances("Node", 500, 2))
	expect(t, []any{nodes.Type, nodes.Total}, []any{"App.Node", objects(1000)})
	expect(t, nodes.Objects, []heap.Instance{{Address: 501 * 16, Bytes: 16}, {Address: 502 * 16, Bytes: 16}})
}

func TestANameStandsForItsTypeInEveryPackage(t *testing.T) {
	var program toy
	first, last := program.list("Map.Bin", 2)
	program.types[first].Package, program.types[last].Package = "containers-0.6", "containers-0.7"
	program.global(first)
	h := program.heap()
	expect(t, must(h.Why("Map.Bin", 0)).Total, objects(2))
	expect(t, must(h.Instances("Bin", 0, 0)).Total, objects(2))
}

func TestANegativeLimitIsNone(t *testing.T) {
	h := longList().heap()
	expect(t, h.Census(heap.CensusOptions{Limit: -1}), h.Census(heap.CensusOptions{}))
	expect(t, must(h.Top(-1)), must(h.Top(0)))
	expect(t, must(h.Why("0x10", -1)), must(h.Why("0x10", 0)))
}

// tangle returns a chain of n types, each of which also holds one more. Nothing in it folds.
func tangle(n int) *toy {
	var program toy
	above := program.add("Top")
	program.global(above)
	for i := range n {
		link := program.add(fmt.Sprint("Link", i))
		program.set(above, "next", link)
		program.set(link, "leaf", program.add(fmt.Sprint("Leaf", i)))
		above = link
	}
	return &program
}

func TestADeepTreeCanBeFollowedToItsEnd(t *testing.T) {
	const links, rows = 2000, 50
	owners := must(tangle(links).heap().Owners())
	var node *heap.Node
	for under, depth := memory.Address(0), 0; node == nil || node.Rest.Rows > 0; under = node.Example {
		top := must(owners.Top(under, rows))
		expect(t, top.Total, objects(2*links+1))
		before := depth
		for node, depth = top.Children[0], 1; len(node.Children) > 0; node, depth = node.Children[0], depth+1 {
			sum := node.Count + node.Rest.Count
			for _, child := range node.Children {
				sum += child.Retained.Count
			}
			expect(t, sum, node.Retained.Count)
		}
		if depth <= before || depth > 256 {
			t.Fatalf("looking under %v led from depth %d to %d", under, before, depth)
		}
	}
}

func BenchmarkOwnersOfManyTypes(b *testing.B) {
	h := tangle(100_000).heap()
	owners := must(h.Owners())
	b.Run("fold", func(b *testing.B) {
		for b.Loop() {
			must(h.Owners())
		}
	})
	b.Run("under", func(b *testing.B) {
		for b.Loop() {
			must(owners.Top(200*16, 2000))
		}
	})
}
