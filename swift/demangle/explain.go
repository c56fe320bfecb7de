package demangle

import (
	"errors"
	"strconv"
)

// A Piece is one part of a mangled name, with its meaning in plain words.
type Piece struct {
	Offset  int    `json:"offset"` // in bytes, from the start of the name
	Text    string `json:"text"`
	Meaning string `json:"meaning"`

	// Result is what the piece stands for, or what an operator builds from its
	// operands. It is empty where the text or the meaning says it all.
	Result string `json:"result,omitempty"`
}

// Explain takes a name apart. The texts of the pieces, in order, make up the
// whole name. Their results are printed with opts.
func Explain(name string, opts Options) ([]Piece, error) {
	var d Demangler
	if _, err := d.Parse(name); err != nil {
		return nil, err
	}
	e := explanation{name: name, options: opts}
	if prefixLength(name) == 0 {
		e.readOld(&d)
	} else {
		e.read(&d)
	}
	if e.err != nil {
		return nil, e.err
	}
	return e.pieces, nil
}

// maxExplained bounds the results of one name. Each repeats its operands, so
// together they can be far longer than the name's own text.
const maxExplained = 4 * MaxOutput

// An explanation collects the pieces of a name that is known to parse.
type explanation struct {
	name    string
	options Options
	pieces  []Piece
	done    int // bytes of the name that the pieces cover
	printed int // bytes of results, and steps taken to print them
	err     error
}

// add makes a piece of the name up to end, and returns its number.
func (e *explanation) add(end int, meaning, result string) int {
	text := e.name[e.done:end]
	if result == text {
		result = ""
	}
	e.pieces = append(e.pieces, Piece{Offset: e.done, Text: text, Meaning: meaning, Result: result})
	e.done = end
	return len(e.pieces) - 1
}

// result returns the text of n, or "" if it has none worth showing.
func (e *explanation) result(n *Node) string {
	switch {
	case n == nil || e.err != nil || n.Kind == Suffix:
		return ""
	case len(n.Children) == 0 && n.Text != "":
		return e.counted(n.Text)
	case len(n.Children) == 0 && n.hasIndex && !isAttribute(n.Kind):
		return strconv.FormatUint(n.Index, 10)
	case len(n.Children) == 0 && n.Kind != Tuple:
		return ""
	}
	p := printer{Options: e.options}
	p.begin(nil)
	p.print(n)
	e.printed += maxSteps - p.steps
	text, err := p.finish(nil)
	if err != nil && !errors.Is(err, ErrMalformed) { // some parts cannot be printed alone
		e.err = err
	}
	if len(text) > 0 && text[len(text)-1] == ' ' { // an attribute, which the rest of the name completes
		text = append(text, "..."...)
	}
	return e.counted(string(text))
}

func (e *explanation) counted(result string) string {
	if e.printed += len(result); e.printed > maxExplained {
		e.err = &Error{Cause: ErrTooLarge, Position: -1}
	}
	return result
}

// readOld explains a name in the old mangling, whose parser marks the pieces.
func (e *explanation) readOld(d *Demangler) {
	o := oldParser{parser: &d.parser, explaining: true}
	var root *Node
	root, e.err = o.parse(e.name)
	roles := map[*Node]string{}
	for _, use := range nameUses(root, map[*Node]bool{}) {
		roles[use.leaf] = use.role
	}
	for _, mark := range o.marks {
		meaning := mark.words
		if meaning == "" {
			meaning = roles[mark.node]
		}
		if meaning == "" {
			meaning = kindWords(mark.node.Kind) + oldOperandWords(mark.node)
		}
		if mark.end > e.done {
			e.add(mark.end, meaning, e.result(mark.node))
		}
	}
}

// oldOperandWords says what follows an operator, where that is hard to guess.
func oldOperandWords(n *Node) string {
	switch {
	case isNominal(n.Kind):
		return "; its context and name follow"
	case n.Find(ArgumentTuple) != nil:
		return "; its parameters and result follow"
	case n.Find(ProtocolConformance) != nil:
		return "; a type, a protocol and a module follow"
	}
	return ""
}
