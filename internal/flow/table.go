package flow

import (
	"encoding/binary"
	"slices"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/memory"
)

// A table is what a switch jumps through: to origin + scale*entries[i].
type table struct {
	jump            int32
	entries, origin memory.Address // entries is 0 if it could not be found.
	width, scale    uint8
}

// tableAt recognises an indirect jump to a sum with an indexed load in it, or
// through an indexed table of addresses.
func (g *Graph) tableAt(jump int32) (t table, ok bool) {
	in := &g.Code[jump]
	if in.Op != code.Jump {
		return t, false
	}
	if in.Src == code.NoReg {
		return table{jump: jump, entries: memory.Address(in.Mem.Offset), width: memory.WordSize, scale: 1},
			in.Mem.Base == code.NoReg && in.Mem.Index != code.NoReg
	}
	add := g.lastWriter(in.Src, jump)
	if add == none || g.Code[add].Op != code.Address || g.Code[add].Mem.Index == code.NoReg {
		return t, false
	}
	sum := g.Code[add].Mem
	for _, terms := range [...][2]code.Reg{{sum.Base, sum.Index}, {sum.Index, sum.Base}} {
		i := g.lastWriter(terms[0], add)
		if i == none {
			continue
		}
		if load := &g.Code[i]; load.Op == code.Load && load.Size < memory.WordSize && load.Mem.Index != code.NoReg {
			t = table{jump: jump, origin: g.lastAddress(terms[1], add), width: load.Size, scale: sum.Scale}
			if t.origin != 0 {
				t.entries = g.lastAddress(load.Mem.Base, i)
			}
			return t, true
		}
	}
	return t, false
}

// lastWriter returns the last instruction to write r before another, in the order
// of addresses: there is no graph yet to follow.
func (g *Graph) lastWriter(r code.Reg, before int32) int32 {
	for i := before - 1; i >= 0 && g.spend(1); i-- {
		if g.Code[i].Writes.Has(r) {
			return i
		}
	}
	return none
}

// lastAddress returns the fixed address that was last put in r, or 0.
func (g *Graph) lastAddress(r code.Reg, before int32) (addr memory.Address) {
	for r != code.NoReg {
		if before = g.lastWriter(r, before); before == none {
			return 0
		}
		in := &g.Code[before]
		if in.Op != code.Address || in.Mem.Index != code.NoReg {
			return 0
		}
		addr, r = addr.Add(in.Mem.Offset), in.Mem.Base
	}
	return addr
}

// appendCases reads each table. Its length is not recorded, so it ends at the next
// table, or at the first entry that leads to none of the function's instructions.
func (g *Graph) appendCases(jumps []jump, tables []table, mem memory.Reader) []jump {
	starts := make([]memory.Address, len(tables))
	for i, t := range tables {
		starts[i] = t.entries
	}
	slices.Sort(starts)
	for _, t := range tables {
		data, err := mem.View(t.entries)
		if t.entries == 0 || err != nil {
			continue
		}
		if next, _ := slices.BinarySearch(starts, t.entries+1); next < len(starts) {
			data = data[:min(uint64(len(data)), uint64(starts[next]-t.entries))]
		}
		// Narrow entries all lead somewhere near, so they need the bounds check too.
		for n := g.casesOf(t); n > 0 && len(data) >= int(t.width) && g.spend(budgetPerInstruction/8); n-- {
			to := g.indexOf(t.origin.Add(entry(data, t.width) * int64(t.scale)))
			if to == none {
				break
			}
			jumps, data = append(jumps, jump{t.jump, to}), data[t.width:]
		}
	}
	return jumps
}

// casesOf returns the most entries that t can have, by the check just before its jump.
func (g *Graph) casesOf(t table) int64 {
	const reach, unchecked = 12, 1 << 16
	for i := t.jump - 1; i > max(t.jump-reach, 0) && !g.Code[i].Ends(); i-- {
		if compare := &g.Code[i-1]; g.Code[i].Op == code.Branch {
			if compare.Op == code.Compare && compare.Src2 == code.NoReg && compare.Constant > 1 {
				return compare.Constant + 1
			}
			break
		}
	}
	if t.width < 4 {
		return 0
	}
	return unchecked
}

func entry(data []byte, width uint8) int64 {
	switch width {
	case 1:
		return int64(data[0])
	case 2:
		return int64(binary.LittleEndian.Uint16(data))
	case 4:
		return int64(int32(binary.LittleEndian.Uint32(data)))
	}
	return int64(binary.LittleEndian.Uint64(data))
}
