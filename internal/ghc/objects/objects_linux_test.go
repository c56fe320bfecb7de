package objects

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

// open returns the heap of a snapshot, whose memory is the test's own to damage.
func open(t *testing.T) *Heap {
	program := testenv.BuildHaskell(t, testenv.Haskell{Sources: []string{"testdata/Threads.hs"}, Strip: true})
	p, err := process.Snapshot(testenv.Start(t, program, nil).PID, process.Options{Ready: Ready()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	rt, err := closure.New(p)
	if err != nil {
		t.Fatal(err)
	}
	h, err := Find(rt)
	if err != nil || len(h.Problems()) > 0 {
		t.Fatal(err, h)
	}
	return h
}

func overwrite(t *testing.T, h *Heap, addr memory.Address, word uint64) (restore func()) {
	data, err := h.rt.Process.View(addr)
	if err != nil {
		t.Fatal(err)
	}
	old := le.Uint64(data)
	le.PutUint64(data, word)
	return func() { le.PutUint64(data, old) }
}

func TestThreadsSayWhatBlocksThem(t *testing.T) {
	states := map[string]string{}
	for _, task := range open(t).Tasks() {
		states[task.Name] = task.State
	}
	for name, want := range map[string]string{
		"taker": "blocked on an MVar", "reader": "blocked reading an MVar", "watcher": "blocked in an STM transaction",
	} {
		if states[name] != want {
			t.Errorf("%s is %q, want %q", name, states[name], want)
		}
	}
}

func TestEdgesReachEveryLiveClosure(t *testing.T) {
	h := open(t)
	g, err := graph.Link(h, nil)
	if err != nil {
		t.Fatal(err)
	}
	if unseen := len(g.Entries()) - len(g.Roots); unseen != 0 || g.Len() < 20000 {
		t.Errorf("%d of %d closures are held by nothing", unseen, g.Len())
	}
}

func TestFieldsGoByNumber(t *testing.T) {
	h := open(t)
	g, err := graph.Link(h, nil)
	if err != nil {
		t.Fatal(err)
	}
	followed := 0
	for o := range graph.Object(g.Len()) {
		c, err := h.closureOf(o)
		if err != nil || !c.Type.IsConstructor() {
			continue
		}
		for _, e := range g.Edges(o) {
			var number uint64
			if _, err := fmt.Sscanf(g.Labels.Name(e.Label()), ".%d", &number); err != nil && e.Label().Named() {
				continue // what a weak pointer's key holds
			} else if followed++; err != nil || h.objectAt(c.Field(number)) != e.To {
				t.Fatalf("%s of the %v at %v is not that field", g.Labels.Name(e.Label()), c.Info, c.Address)
			}
		}
	}
	if followed < 10000 {
		t.Errorf("only %d fields were followed", followed)
	}
}

func TestCompactRegionIsOneObject(t *testing.T) {
	objects, counts, region := open(t).Objects(), map[string]int{}, uint64(0)
	for o := range graph.Object(objects.Len()) {
		name := objects.Type(o).Name
		if counts[name]++; name == "COMPACT_NFDATA" {
			region = objects.Size(o)
		}
	}
	if counts["Main.Link"] != 20000 || counts["COMPACT_NFDATA"] != 1 || region < 5000*24 {
		t.Errorf("%d links, and %d regions of %d bytes", counts["Main.Link"], counts["COMPACT_NFDATA"], region)
	}
}

func TestCollectionIsRefused(t *testing.T) {
	h := open(t)
	generations, link := h.scheduler.generations, memory.Address(h.objects.Address(graph.Object(h.objects.Len()/2)))
	for name, addr := range map[string]memory.Address{
		"a forwarding pointer": link, "old blocks": generations[1].Add(generationOldBlocksFromEnd),
	} {
		restore := overwrite(t, h, addr, uint64(link)+1)
		if _, err := Find(h.rt); !errors.Is(err, closure.ErrCollecting) {
			t.Errorf("with %s: %v", name, err)
		}
		restore()
	}
}

// TestDamageIsSurvived overwrites words of closures and their descriptors. Any answer will do but a panic or a hang.
func TestDamageIsSurvived(t *testing.T) {
	h := open(t)
	var slots []memory.Address
	for o := range graph.Object(h.objects.Len()) {
		if addr := memory.Address(h.objects.Address(o)); h.objects.Type(o).Name != "Main.Link" {
			descriptor := addr&^(closure.MegablockSize-1) + addr%closure.MegablockSize/closure.BlockSize*64
			for i := range memory.Address(min(h.objects.Size(o)/wordSize, 8)) {
				slots = append(slots, addr+i*wordSize, descriptor+i*wordSize)
			}
		}
	}
	random, noticed := rand.New(rand.NewPCG(1, 2)), 0
	slot := func() memory.Address { return slots[random.IntN(len(slots))] }
	for range 100 {
		at := slot()
		words := []uint64{0, 1 << 32, ^uint64(0), random.Uint64(), uint64(at), uint64(slot()), uint64(h.scheduler.word(slot()))}
		restore := overwrite(t, h, at, words[random.IntN(len(words))])
		damaged, err := Find(h.rt)
		if err == nil {
			damaged.Tasks()
			damaged.Usage()
			_, err = graph.Link(damaged, nil)
		}
		if err != nil || len(damaged.Problems()) > 0 {
			noticed++
		}
		restore()
	}
	if noticed == 0 {
		t.Error("no damage was noticed")
	}
}
