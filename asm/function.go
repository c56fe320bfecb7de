package asm

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/ghc/stg"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
)

// A worker disassembles one function after another, in memory that it reuses.
type worker struct {
	*Listing
	image   *image.Image
	speller program.Speller

	// Programs repeat themselves, and spelling is the slow part.
	spellings memo[string, spelling]
	names     memo[memory.Pointer, string]

	body    stg.Body
	decoded []code.Instruction
	facts   []fact // One for each of decoded.
}

type spelling struct{ mnemonic, operands string }

// A memo remembers recent answers, in bounded memory.
type memo[K comparable, V any] map[K]V

func (m memo[K, V]) get(key K, compute func() V) V {
	const limit = 1 << 14
	value, ok := m[key]
	if !ok {
		if value = compute(); len(m) >= limit {
			clear(m)
		}
		m[key] = value
	}
	return value
}

func (l *Listing) newWorker() *worker {
	return &worker{Listing: l, image: l.program.Image, spellings: memo[string, spelling]{}, names: memo[memory.Pointer, string]{}}
}

func (w *worker) functions(batch []choice) []*Function {
	functions := make([]*Function, len(batch))
	for i, c := range batch {
		functions[i] = w.heading(c)
		functions[i].Lines = w.lines(w.instructions(c.Function))
		if w.query.Context {
			w.addExcerpt(functions[i])
		}
	}
	return functions
}

func (w *worker) heading(c choice) *Function {
	f := &Function{Address: c.Address, Size: c.Size, Aliases: []string{}}
	_, recorded := w.table.Function(c.Address)
	for _, s := range w.table.StartingAt(c.Address) {
		recorded = recorded || s.Size > 0
		display := w.spell(s)
		if f.Display != nil && (display != c.display || display == *f.Display) {
			f.Aliases = append(f.Aliases, display)
			continue
		}
		if f.Display != nil {
			f.Aliases = append(f.Aliases, *f.Display)
		}
		if f.Name, f.Display, f.Recovered = nil, &display, s.Recovered(); !f.Recovered {
			f.Name = &s.Name
		}
		if w.query.Brief {
			f.Brief = w.mention(s)
		}
	}
	if f.Display == nil {
		if name := w.localName(c.Address); name != "" {
			f.Display, f.Recovered = &name, true
		}
	}
	f.Inferred = !recorded && (f.Name == nil || w.image.Stripped())
	return f
}

func (w *worker) instructions(f image.Function) []Instruction {
	text := code.Bytes(w.image, f)
	isHaskell := w.decode(f, text)
	w.trace()
	digits := hex.EncodeToString(text)
	out := make([]Instruction, len(w.decoded))
	for i := range out {
		in := &w.decoded[i]
		at := int(in.Address - f.Address)
		s := w.spelling(in, text[at:at+int(in.Len)])
		out[i] = Instruction{
			Address: in.Address, Bytes: digits[2*at : 2*(at+int(in.Len))], Label: w.label(i),
			Mnemonic: s.mnemonic, Operands: s.operands, Reference: w.reference(i),
		}
		if r := out[i].Reference; r != nil && w.query.Context {
			r.DeclaredType = w.typeOf(r)
		}
		if in.IsDirect() {
			w.nameTarget(&out[i], in)
		}
	}
	if isHaskell {
		w.annotateHaskell(out)
	} else {
		w.annotateCosts(out, f)
	}
	w.markAsked(out)
	return out
}

func (w *worker) annotateCosts(out []Instruction, f image.Function) {
	for _, site := range w.finder.Sites(f) {
		if i, ok := w.indexOf(site.Address); ok {
			out[i].Costs = append(out[i].Costs, Cost{string(site.Kind), site.Text, site.LoopDepth, w.declaredType(site.Type)})
		}
	}
}

// markAsked marks the instructions that hold the query's addresses.
func (w *worker) markAsked(out []Instruction) {
	for _, addr := range w.query.Addresses {
		if i, exact := w.indexOf(addr); exact {
			out[i].Asked = true
		} else if i > 0 && addr < w.decoded[i-1].Next() {
			out[i-1].Asked = true
		}
	}
}

// decode fills w.decoded with the instructions of f, and reports whether they are Haskell's.
func (w *worker) decode(f image.Function, text []byte) bool {
	i, isHaskell := w.procedureAt(f.Address)
	if w.body.Tables = w.body.Tables[:0]; isHaskell {
		w.haskell.Read(&w.body, w.haskell.Procedures[i])
		w.decoded = append(w.decoded[:0], w.body.Instructions...)
		return true
	}
	w.decoded = code.Append(w.decoded[:0], w.image.Arch, text, f.Address)
	// Mach-O counts the padding that follows a function as part of it.
	for n := len(w.decoded); n > 1 && w.decoded[n-1].Op == code.Nop; n-- {
		w.decoded = w.decoded[:n-1]
	}
	return false
}

// indexOf finds the instruction that starts at addr.
func (w *worker) indexOf(addr memory.Address) (int, bool) {
	return slices.BinarySearchFunc(w.decoded, addr, func(in code.Instruction, addr memory.Address) int {
		return cmp.Compare(in.Address, addr)
	})
}

func (w *worker) spelling(in *code.Instruction, encoding []byte) spelling {
	spell := func() (s spelling) {
		s.mnemonic, s.operands = code.Text(w.image.Arch, in, encoding)
		return s
	}
	if _, relative := in.Absolute(); relative || in.IsDirect() {
		return spell()
	}
	return w.spellings.get(memory.String(encoding), spell)
}

func (w *worker) label(i int) string {
	if w.facts[i].label == 0 {
		return ""
	}
	return "L" + strconv.Itoa(w.facts[i].label)
}
