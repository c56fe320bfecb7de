package objects

import (
	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/internal/malloc"
	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/layout"
)

// A scanner reads the references in objects, for one goroutine.
type scanner struct {
	*Heap
	planner
	near, far cursor // for the object in hand, and for what it points at
	types     typeCache
	byClass   []*plan

	sideTableLabel, breadcrumbsLabel, bytesLabel graph.Label

	row    *graph.Row
	slices map[graph.Object]sliced
}

// Scanner returns a function that adds the references in one object to a row.
func (h *Heap) Scanner(labels *graph.Labels) func(graph.Object, *graph.Row) {
	s := &scanner{
		Heap: h, planner: planner{labels, map[planKey]*plan{}},
		near: cursor{source: h.process}, far: cursor{source: h.process}, types: typeCache{heap: h},
		byClass:        make([]*plan, len(h.classes.all)),
		sideTableLabel: labels.Intern("(weak references)"), breadcrumbsLabel: labels.Intern("(breadcrumbs)"),
		bytesLabel: labels.Intern("_bytes"), slices: map[graph.Object]sliced{},
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.scanners = append(h.scanners, s)
	return s.scan
}

func (s *scanner) scan(o graph.Object, row *graph.Row) {
	s.row = row
	c, addr, size := s.classOf(o), s.address(o), s.objects.Size(o)
	switch {
	case c.id == sideTable: // it does not hold its object
	case c.id == dataBytes: // what looks like an address there is left from the block's last use
	case c.id == taskFrames:
		s.guessFrom(addr, 0, uint64(s.near.framesInUse(addr).end-addr))
	case c.Type == nil && (s.isSpentWorkItem(addr, size) || s.allocator.IsCache(malloc.Block{Start: addr, Size: size})):
	case c.Type == nil:
		s.guessFrom(addr, 0, size)
	default:
		s.object(o, c, addr, size)
	}
}

func (s *scanner) object(o graph.Object, c *class, addr memory.Address, size uint64) {
	if s.near.word(addr+word)&isSlow != 0 {
		if counts, err := s.runtime.Counts(addr); err == nil {
			s.row.Add(s.objects.At(uint64(counts.SideTable)), s.sideTableLabel, graph.Strong)
		}
	}
	if c.tail == storedTail {
		s.storage(c, addr, size)
		return
	}
	if c.isData {
		if block := s.ownedByData(&s.near, o); block != graph.None && s.objects.TypeID(block) == dataBytes {
			s.row.Add(block, s.bytesLabel, graph.Strong)
			return
		}
	}
	p := s.byClass[c.id]
	if p == nil {
		if p = s.plan(c.Instance(addr), path{}); !c.Varies() {
			s.byClass[c.id] = p
		}
	}
	known := uint64(live.HeaderSize)
	if p.size <= size {
		if fields := s.near.bytes(addr, p.size); fields != nil {
			s.follow(p, fields, 0)
			known = max(known, p.size)
		}
	}
	if c.tail == possibleTail {
		if block, ok := s.allocator.BlockAt(addr); ok {
			size = block.Size
		}
	}
	if known < size {
		s.guessFrom(addr, known&^(word-1), size)
	}
}

// The labels of what a Dictionary holds.
var columnNames = [...]string{"[key]", "[value]"}

// storage reads the slots that are in use. The others may hold stale pointers.
func (s *scanner) storage(c *class, addr memory.Address, size uint64) {
	storage, err := c.Storage(addr)
	if err != nil || storage.Size != size {
		s.guessFrom(addr, live.HeaderSize, size)
		return
	}
	s.row.Add(s.objects.At(uint64(storage.Breadcrumbs)), s.breadcrumbsLabel, graph.Strong)
	for i, column := range storage.Columns {
		at := path{}
		if len(storage.Columns) == len(columnNames) {
			at.text = columnNames[i]
		} else if isCompound(column.Layout) {
			at.text = "[*]"
		}
		p := s.plan(column.Layout, at)
		if len(p.steps) == 0 {
			continue
		}
		stride := column.Layout.Stride()
		for slot := range storage.Slots() {
			element := s.near.bytes(column.Start+memory.Address(slot*stride), p.size)
			if element == nil {
				s.unreadable(addr)
				break
			}
			s.follow(p, element, graph.Element(slot))
		}
	}
}

// isCompound reports whether the references in a value have names of their own.
func isCompound(l *layout.Layout) bool {
	return l.Kind == layout.Tuple || (l.Kind == layout.Struct || l.Kind == layout.Enum) && libraryName(l) == ""
}

// follow adds the references in a value. Those without a name get the label unnamed.
func (s *scanner) follow(p *plan, value []byte, unnamed graph.Label) {
	for i := range p.steps {
		st := &p.steps[i]
		part, label := value[st.offset:st.offset+st.size], st.label
		if label == 0 {
			label = unnamed
		}
		switch first := wordAt(part, 0); st.action {
		case followStrong:
			s.own(first, label)
		case followBridged:
			s.own(bridged(first), label)
		case followUnowned:
			s.row.Add(s.objects.At(first), label, graph.Weak)
		case followWeak:
			if target, err := s.runtime.WeakTarget(memory.Address(first)); err == nil {
				s.row.Add(s.objects.At(uint64(target)), label, graph.Weak)
			}
		case guess:
			s.guess(part, label)
		case openEnum:
			s.enum(st.choice, part, label)
		case openExistential:
			s.existential(st.choice, part, label)
		case noteSlice:
			s.noteSlice(s.slices, &s.far, st.slice, part)
		}
	}
}

// own adds a strong reference. One that leads to no object's start proves nothing.
func (s *scanner) own(addr uint64, label graph.Label) {
	if addr < leastAddress {
		return
	}
	if to := s.objects.At(addr); to != graph.None {
		s.row.Add(to, label, graph.Strong)
	} else {
		s.row.Add(s.around(addr), label, graph.Conservative)
	}
}

// bridged returns the address in a Builtin.BridgeObject, or 0 if its bits are a value.
func bridged(bits uint64) uint64 {
	const isValue = 1 << 63
	if bits&isValue != 0 {
		return 0
	}
	return bits & addressMask &^ (word - 1)
}

func (s *scanner) enum(c *choice, value []byte, label graph.Label) {
	i, ok := c.layout.Case(value)
	if !ok {
		s.guess(value, label)
		return
	}
	payload := c.layout.Enum.Cases[i].Payload
	if payload == nil {
		return
	}
	if c.cases[i] == nil {
		c.cases[i] = s.plan(payload, casePath(c.layout, i, c.path))
	}
	s.follow(c.cases[i], c.layout.Payload(value, i), label)
}

func (s *scanner) existential(c *choice, value []byte, label graph.Label) {
	buffer := value[:c.layout.Fields[1].Offset]
	t := s.types.at(wordAt(value, uint64(len(buffer)))).typ
	switch {
	case t == nil || !t.Layout().IsKnown():
		s.guess(buffer, label)
	case t.Layout().IsBoxed():
		s.own(wordAt(buffer, 0), label)
	default:
		p := c.types[t]
		if p == nil {
			p = s.plan(t.Layout(), c.path)
			c.types[t] = p
		}
		s.follow(p, buffer, label)
	}
}

func (s *scanner) guess(value []byte, label graph.Label) {
	for ; len(value) >= word; value = value[word:] {
		s.row.Add(s.around(wordAt(value, 0)), label, graph.Conservative)
	}
}

// guessFrom takes each word between two offsets in a block for a possible address.
func (s *scanner) guessFrom(block memory.Address, offset, end uint64) {
	err := eachWord(s.process, span{block + memory.Address(offset), block + memory.Address(end)}, func(slot memory.Address, w uint64) {
		if to := s.around(w); to != graph.None && s.address(to) != block {
			s.row.Add(to, graph.Offset(uint64(slot-block)), graph.Conservative)
		}
	})
	if err != nil {
		s.unreadable(block)
	}
}

// eachWord visits the words of a span that are not zero.
func eachWord(r memory.Reader, s span, visit func(slot memory.Address, w uint64)) error {
	for s.start+word <= s.end {
		data, err := r.View(s.start)
		if err != nil {
			return err
		}
		length := min(uint64(len(data)), uint64(s.end-s.start))
		for offset := uint64(0); offset+word <= length; offset += word {
			if w := wordAt(data, offset); w != 0 {
				visit(s.start+memory.Address(offset), w)
			}
		}
		s.start += memory.Address(length).Align(word)
	}
	return nil
}

// around returns the object that a word of unknown type may point into, or None.
func (h *Heap) around(w uint64) graph.Object {
	if w &= addressMask; w < leastAddress {
		return graph.None
	}
	return h.objects.Around(w)
}
