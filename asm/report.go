package asm

import (
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/sourcemap"
)

// A Report is a whole listing. It is valid until its program is closed.
type Report struct {
	Functions []*Function `json:"functions"`
	Notes     []string    `json:"notes"` // What could not be shown, and why.
	Problems  []string    `json:"problems"`
	// Source is the whole file, if the program was compiled from one. It needs [Query].Context.
	Source *Excerpt `json:"source,omitempty"`
}

// A Function is the code of one function.
type Function struct {
	Address memory.Address `json:"address"`
	Size    uint64         `json:"size"`
	Name    *string        `json:"name"`    // Mangled; nil if it has none, or it was recovered.
	Display *string        `json:"display"` // nil if it has no name.
	// Aliases are its other names, as the linker merges identical functions.
	Aliases   []string `json:"aliases"`
	Recovered bool     `json:"recovered"` // The name comes from the metadata.
	Inferred  bool     `json:"inferred"`  // Nothing records its bounds, so they come from the code.
	Lines     []Line   `json:"lines"`

	Brief string `json:"brief,omitempty"` // Display in short, with [Query].Brief.
	// With [Query].Context, a function has one of these.
	Excerpt     *Excerpt `json:"excerpt,omitempty"`
	WhyNoSource string   `json:"why_no_source,omitempty"`
}

// A Line is a run of instructions that come from one place in the source. Without
// DWARF, a function is one Line with no place.
type Line struct {
	File   *string `json:"file"`
	Line   *int    `json:"line"`
	Source *string `json:"source"` // The text of the line; nil if the file is not at hand.
	// Inlined names the functions that were inlined here, the outermost first. The
	// line is in the innermost that has source, after Depth of them.
	Inlined      []string      `json:"inlined,omitempty"`
	Depth        int           `json:"depth,omitempty"`
	Instructions []Instruction `json:"instructions"`
	// ExcerptLine is the line of the function's excerpt that the run belongs to; 0 if none.
	ExcerptLine int `json:"excerpt_line,omitempty"`

	anchor sourcemap.Position
}

// An Instruction is one instruction, with what is known of its meaning.
type Instruction struct {
	Address  memory.Address `json:"address"`
	Bytes    string         `json:"bytes"`           // In hexadecimal.
	Label    string         `json:"label,omitempty"` // Such as "L3", if a branch leads here.
	Mnemonic string         `json:"mnemonic"`
	Operands string         `json:"operands"` // With a label or a name for a direct target.
	// Target is where a direct call, jump or branch leads, past any stub. It is 0
	// for an import.
	Target memory.Address `json:"target,omitempty"`
	// InfoTable describes the table of GHC's that lies just before it.
	InfoTable string     `json:"info_table,omitempty"`
	Remark    string     `json:"remark,omitempty"` // What it does, where that is no cost.
	Reference *Reference `json:"reference,omitempty"`
	Costs     []Cost     `json:"costs,omitempty"`
	Asked     bool       `json:"asked,omitempty"` // It holds one of [Query].Addresses.
}

// A Reference is the data that an instruction refers to, or builds.
type Reference struct {
	Kind    ReferenceKind  `json:"kind"`
	Text    string         `json:"text"`              // A name, or a string's contents.
	Address memory.Address `json:"address,omitempty"` // 0 for an import or a small string.
	// DeclaredType is the program's own type that the data is about. It needs [Query].Context.
	DeclaredType string `json:"declared_type,omitempty"`
}

// A ReferenceKind says what the text of a [Reference] is.
type ReferenceKind string

// The kinds of reference.
const (
	Symbol      ReferenceKind = "symbol"       // Perhaps with an offset.
	String      ReferenceKind = "string"       // A literal of C's or Swift's.
	SmallString ReferenceKind = "small_string" // A Swift String that fits in two registers.
	ObjCString  ReferenceKind = "objc_string"
	Selector    ReferenceKind = "selector"
	TypeName    ReferenceKind = "type_name"    // A mangled name, from which the runtime makes metadata.
	InfoPointer ReferenceKind = "info_pointer" // The header of a Haskell closure or stack frame.
	Closure     ReferenceKind = "closure"      // A static closure of Haskell's, with any tag.
	Unnamed     ReferenceKind = "unnamed"      // The text is its section's name.
)

// A Cost is a hidden cost of an instruction, of a kind that package sites lists.
type Cost struct {
	Kind         string `json:"kind"`
	Text         string `json:"text"`
	LoopDepth    int    `json:"loop_depth,omitempty"`
	DeclaredType string `json:"declared_type,omitempty"` // As in a [Reference].
}
