package cost

import (
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/sites"
)

// A Report ranks a program's costs, the highest score first.
type Report struct {
	By        Grouping    `json:"by"`
	Functions []*Function `json:"functions"` // Empty unless By is ByFunction.
	Groups    []*Group    `json:"groups"`    // Empty if By is ByFunction.
	Rest      Rest        `json:"rest"`
	Total     Tally       `json:"total"`

	Searched int    `json:"searched"` // The number of functions that passed the filters on names.
	Kinds    []Kind `json:"kinds"`    // Those that were asked for.
	// Blind says why the counts of calls to the runtime are unknown; "" if they are known.
	Blind    string   `json:"blind,omitempty"`
	Notes    []string `json:"notes"`
	Problems []string `json:"problems"`
}

// A Function is the costs of one function, with those of the helpers that it calls.
type Function struct {
	Display string         `json:"display"`
	Brief   string         `json:"brief,omitempty"`   // A Swift name without its modules and signature.
	Name    *string        `json:"name"`              // Mangled; nil without a symbol.
	Unnamed bool           `json:"unnamed,omitempty"` // Display holds nothing but the address.
	Aliases []string       `json:"aliases,omitempty"` // Identical functions that share its code.
	Address memory.Address `json:"address"`
	Size    uint64         `json:"size"`
	Package *string        `json:"package,omitempty"` // A Haskell unit id.
	Module  *string        `json:"module"`
	Type    *string        `json:"type"`
	Tally
	Source *Position `json:"source,omitempty"` // Where it starts. Only with its sites.
	Sites  []Site    `json:"sites,omitempty"`  // Only if they were asked for.
}

// A Site is one cost at one instruction. See [sites.Site].
type Site struct {
	Address   memory.Address `json:"address"`
	Kind      sites.Kind     `json:"kind"`
	Text      string         `json:"text"`
	Type      *string        `json:"type"`
	Member    *string        `json:"member"`
	What      sites.Storage  `json:"what,omitempty"`
	Bytes     uint64         `json:"bytes,omitempty"`
	LoopDepth int            `json:"loop_depth"`
	Via       string         `json:"via,omitempty"`
	Source    *Position      `json:"source"` // nil if the compiler recorded no line.
}

// A Position is a line of source.
type Position struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// A Group is the costs of one line, type, module or package.
type Group struct {
	Name   string    `json:"name"`
	Source *Position `json:"source,omitempty"` // For a line.
	Tally
}

// Rest sums the rows beyond the limit.
type Rest struct {
	Rows int `json:"rows"`
	Tally
}
