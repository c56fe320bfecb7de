package value

import "github.com/bonnet/bonnet/memory"

// A Dump is memory word by word: some blocks, and those that they point at.
type Dump struct {
	Blocks  []*Block `json:"blocks"`
	Omitted int      `json:"omitted"` // blocks that are pointed at, and past a limit
}

// A Block is one value, object or allocation.
type Block struct {
	Address memory.Address `json:"address"`
	Size    uint64         `json:"size"`
	Title   string         `json:"title"`
	Words   []Word         `json:"words"`
	Omitted uint64         `json:"omitted,omitempty"` // words past the limit
	Error   string         `json:"error,omitempty"`
}

// A Word is eight bytes, or what a block has left, and what they are.
type Word struct {
	Address memory.Address `json:"address"`
	Bits    memory.Address `json:"bits"`
	Field   string         `json:"field,omitempty"`
	Meaning string         `json:"meaning,omitempty"`
	Target  memory.Address `json:"target,omitempty"` // the block that it leads to
}

// Dump reads the roots and what they point at, nearest first, each block once.
func (s *Space) Dump(roots []Shape, limits Limits) *Dump {
	d := dumper{
		space: s, limits: limits, dump: &Dump{Blocks: []*Block{}},
		budget: limits.Budget(), seen: map[memory.Address]bool{},
	}
	for _, root := range roots {
		d.seen[root.Address] = true
	}
	d.readLevel(len(roots), len(roots), func(i int) Shape { return roots[i] })
	for range Within(limits.Depth, MaxDepth) {
		level := d.next
		d.next = nil
		// One level is a collection of its own, or a wide graph would fill the screen.
		d.readLevel(len(level), int(limits.Words()), func(i int) Shape { return s.ShapeAt(level[i], limits) })
	}
	d.dump.Omitted += len(d.next)
	return d.dump
}

// A dumper is one breadth-first search of a Space.
type dumper struct {
	space  *Space
	limits Limits
	dump   *Dump
	budget int // the blocks and words that are left
	seen   map[memory.Address]bool
	next   []memory.Address // the level after this one
}

// readLevel reads up to most of count blocks, each with its parts, and counts the others as omitted.
func (d *dumper) readLevel(count, most int, shapeOf func(i int) Shape) {
	done := 0
	for ; done < min(count, most) && d.budget > 0; done++ {
		parts := d.read(shapeOf(done))
		for len(parts) > 0 {
			parts = append(parts[1:], d.read(d.space.ShapeAt(parts[0], d.limits))...)
		}
	}
	d.dump.Omitted += count - done
}

// read adds one block, and returns those that are more of the same value. Its other targets join the next level.
func (d *dumper) read(shape Shape) (parts []memory.Address) {
	b := d.space.block(shape, d.limits.Words())
	d.dump.Blocks = append(d.dump.Blocks, b)
	d.budget -= 1 + len(b.Words)
	for _, w := range b.Words {
		if w.Target == 0 || d.seen[w.Target] {
			continue
		}
		d.seen[w.Target] = true
		if shape.Notes[uint64(w.Address-b.Address)/word].IsPart && d.budget > 0 {
			parts = append(parts, w.Target)
		} else {
			d.next = append(d.next, w.Target)
		}
	}
	return parts
}
