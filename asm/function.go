package asm

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/ghc/stg"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/demangle"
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
		for _, site := range w.finder.Sites(f) {
			if i, ok := w.indexOf(site.Address); ok {
				out[i].Costs = append(out[i].Costs, Cost{string(site.Kind), site.Text, site.LoopDepth, w.declaredType(site.Type)})
			}
		}
	}
	for _, addr := range w.query.Addresses {
		if i, exact := w.indexOf(addr); exact {
			out[i].Asked = true
		} else if i > 0 && addr < w.decoded[i-1].Next() {
			out[i-1].Asked = true
		}
	}
	return out
}

// indexOf finds the instruction that starts at addr.
func (w *worker) indexOf(addr memory.Address) (int, bool) {
	return slices.BinarySearchFunc(w.decoded, addr, func(in code.Instruction, addr memory.Address) int { return cmp.Compare(in.Address, addr) })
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

// nameTarget puts a label or a name in place of a direct target's address.
func (w *worker) nameTarget(out *Instruction, in *code.Instruction) {
	var name string
	if i, ok := w.localTarget(in); ok {
		name, out.Target = w.label(i), in.Target
	} else {
		callee := w.program.Linkage().Callee(in.Target)
		if name = w.calleeName(callee); !callee.IsImport() {
			out.Target = callee.Address
		}
	}
	out.Operands = strings.TrimSuffix(out.Operands, in.Target.String()) + name
}

// calleeName names a callee, or else gives its address.
func (w *worker) calleeName(callee code.Callee) string {
	name := w.name(callee.Pointer)
	switch {
	case name == "":
		return callee.Address.String()
	case callee.Selector != "":
		return name + "$" + callee.Selector
	}
	return name
}

// name returns the symbol that p points into, with any offset, or "" if there is none.
func (w *worker) name(p memory.Pointer) string {
	return w.names.get(p, func() string {
		symbol, offset := w.program.Own(image.Symbol{Name: p.Symbol}), int64(p.Address)
		if !p.IsImport() {
			symbols := w.table.Containing(p.Address)
			if len(symbols) == 0 {
				return w.localName(p.Address)
			}
			symbol, offset = symbols[0], int64(p.Address-symbols[0].Address)
		}
		switch name := w.mention(symbol); {
		case offset > 0:
			return name + " + " + strconv.FormatInt(offset, 10)
		case offset < 0:
			return name + " - " + strconv.FormatInt(-offset, 10)
		default:
			return name
		}
	})
}

// mention spells a name as the query wants those within a function.
func (w *worker) mention(s program.Symbol) string {
	text, tree := w.speller.Append(nil, s)
	if w.query.Brief && tree != nil {
		if brief, err := (demangle.Options{Simplified: true}).Append(nil, tree); err == nil {
			text = brief
		}
	}
	// Every instruction could mention one huge name.
	const maxMention = 4 << 10
	if len(text) > maxMention {
		return strings.ToValidUTF8(string(text[:maxMention]), "") + "..."
	}
	return memory.String(text)
}

func (w *worker) spell(s program.Symbol) string {
	text, _ := w.speller.Append(nil, s)
	return memory.String(text)
}
