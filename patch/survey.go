package patch

import (
	"errors"
	"slices"
	"sort"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

// A site is an entry that its file shows to be safe to patch.
type site struct {
	index     int // Among the entries.
	module    *process.Module
	address   memory.Address
	text      []byte // The displaced instructions, and any padding that the jump covers.
	displaced []code.Instruction
	whole     bool // They are all of the function.
}

// largestWhole is the size of the largest function that is moved whole.
const largestWhole = 1024

// survey returns the sites of the entries that can be patched, and gives the others
// their refusals. It reads only files, so the target need not be stopped.
func survey(entries []Entry, results []Installed) (sites []*site, err error) {
	byModule := map[*process.Module][]*site{}
	for i, e := range entries {
		site, err := newSite(e)
		if results[i].Refusal = err; err == nil {
			site.index = i
			sites, byModule[e.Module] = append(sites, site), append(byModule[e.Module], site)
		}
	}
	for m, sites := range byModule {
		if err := refuseSideEntrances(m, sites, results); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(sites, func(s *site) bool { return results[s.index].Refusal != nil }), nil
}

// functionAt returns the record of .eh_frame that covers an address of the image.
func functionAt(img *image.Image, addr memory.Address) (image.Function, bool) {
	functions, _ := img.Functions() // Without them, no bounds are known.
	i := sort.Search(len(functions), func(i int) bool { return functions[i].Address > addr }) - 1
	if i < 0 || addr >= functions[i].End() {
		return image.Function{}, false
	}
	return functions[i], true
}

func sizeAt(img *image.Image, addr memory.Address) uint64 {
	if f, ok := functionAt(img, addr); ok && f.Address == addr {
		return f.Size
	}
	symbols, _ := img.Symbols() // Without them, the size is not known.
	for _, s := range symbols {
		if s.Address == addr && s.Size > 0 {
			return s.Size
		}
	}
	return 0
}

func newSite(e Entry) (*site, error) {
	img, inImage := e.Module.Image, e.Address-e.Module.Bias
	if e.Size == 0 {
		e.Size = sizeAt(img, inImage)
	}
	text, _ := img.View(inImage) // What is not mapped is too short.
	switch {
	case !slices.ContainsFunc(img.Segments, func(s *image.Segment) bool { return s.Executable && uint64(inImage-s.Address) < s.Size }):
		return nil, errors.New("it is not code")
	case e.Size == 0:
		return nil, errors.New("nothing records where it ends")
	case uint64(len(text)) < max(e.Size, jumpLength):
		return nil, errors.New("it is too near the end of its segment")
	case e.Address%pageSize > pageSize-jumpLength:
		return nil, errors.New("a jump there would cross a page, and so could be left half written")
	}
	s := &site{module: e.Module, address: e.Address}
	loops, leaf := false, true
	for in := range code.All(image.AMD64, text[:e.Size], e.Address) {
		loops = loops || in.IsDirect() && in.Op != code.Call && in.Target-e.Address < jumpLength
		leaf = leaf && in.Op != code.Call && in.Op != code.Invalid && (in.Op != code.Jump || in.IsDirect())
	}
	// A loop back to the first bytes would run the stub again, or land inside the jump.
	s.whole = loops && leaf && e.Size <= largestWhole
	length := 0
	for in := range code.All(image.AMD64, text[:e.Size], e.Address) {
		if length >= jumpLength && !s.whole {
			break
		}
		s.displaced, length = append(s.displaced, *in), length+int(in.Len)
		switch {
		case in.Op == code.Invalid:
			return nil, errors.New("it begins with an instruction that is not known")
		case in.Op == code.Call && length < jumpLength:
			return nil, errors.New("a call returns into its first five bytes")
		case in.Ends() && length < jumpLength && uint64(length) < e.Size && !s.whole && !isPadding(text, length):
			return nil, errors.New("its first five bytes hold code that is reached from elsewhere")
		}
	}
	if length < jumpLength && (!s.displaced[len(s.displaced)-1].Ends() || !isPadding(text, length)) {
		return nil, errors.New("it is shorter than a jump, and no padding follows it")
	}
	s.text = text[:max(length, jumpLength)]
	return s, nil
}

// isPadding reports whether text is filler from an offset to the end of a jump.
func isPadding(text []byte, from int) bool {
	const int3, endbrPrefix = 0xcc, 0xf3
	var in code.Instruction
	for at := from; at < jumpLength; at += int(in.Len) {
		code.Decode(&in, image.AMD64, text[at:], 0)
		if text[at] != int3 && (in.Op != code.Nop || text[at] == endbrPrefix) {
			return false
		}
	}
	return true
}

// refuseSideEntrances refuses the sites whose jump would cover a place that other
// code leads to, as mempcpy leads into memcpy.
func refuseSideEntrances(m *process.Module, sites []*site, results []Installed) error {
	covered := newCoverage(m, sites)
	symbols, err := m.Image.Symbols()
	if err != nil {
		return err
	}
	for _, symbol := range symbols {
		if s := covered.at(symbol.Address); s != nil && symbol.Code {
			results[s.index].Refusal = errors.New("another symbol begins within its first five bytes")
		}
	}
	check := func(from, to memory.Address) {
		s := covered.at(to)
		if s != nil && (!s.whole || from+m.Bias-s.address >= memory.Address(len(s.text))) && branchesTo(m.Image, from, to) {
			results[s.index].Refusal = errors.New("a branch leads into its first five bytes")
		}
	}
	// Decoding all of a module would be slow. Bytes that look like a branch are cheap to find.
	for _, section := range code.Sections(m.Image) {
		text := m.Image.Contents(section)
		for i, next := 1, uint16(section.Address)+1+jumpLength; i+jumpLength <= len(text); i, next = i+1, next+1 {
			if !covered.filter[next+le.Uint16(text[i+1:i+3])] { // First, as the processor predicts it and not the opcode.
				continue
			}
			if op := text[i]; op == opJump || op == opCall || op&0xf0 == opBranch && text[i-1] == opEscape {
				from := section.Address.Add(int64(i))
				check(from, from.Add(jumpLength+int64(int32(le.Uint32(text[i+1:])))))
			}
		}
	}
	const shortReach = 130
	for _, s := range sites {
		entry := s.address - m.Bias
		start := entry - shortReach
		if section := m.Image.SectionAt(entry); section != nil && entry-section.Address < shortReach {
			start = section.Address
		}
		text := code.Bytes(m.Image, image.Function{Address: start, Size: 2*shortReach + jumpLength})
		for i := 0; i+1 < len(text); i++ {
			if op := text[i]; op == opShortJump || op&0xf0 == opShortBranch || op&0xfc == opLoop {
				from := start.Add(int64(i))
				check(from, from.Add(2+int64(int8(text[i+1]))))
			}
		}
	}
	return nil
}

// coverage finds the site whose jump covers an address, other than as its first byte.
type coverage struct {
	sites  map[memory.Address]*site
	filter [1 << 16]bool // By an address's low bits; it spares most look-ups.
}

func newCoverage(m *process.Module, sites []*site) *coverage {
	c := &coverage{sites: map[memory.Address]*site{}}
	for _, s := range sites {
		for i := memory.Address(1); i < jumpLength; i++ {
			addr := s.address - m.Bias + i
			c.sites[addr], c.filter[uint16(addr)] = s, true
		}
	}
	return c
}

func (c *coverage) at(addr memory.Address) *site {
	if !c.filter[uint16(addr)] {
		return nil
	}
	return c.sites[addr]
}

// branchesTo reports whether the instruction that holds from may lead to target.
func branchesTo(img *image.Image, from, target memory.Address) bool {
	f, ok := functionAt(img, from)
	if !ok {
		return true
	}
	for in := range code.All(image.AMD64, code.Bytes(img, f), f.Address) {
		if in.Next() > from {
			return in.IsDirect() && in.Target == target
		}
	}
	return true
}
