// Package diff compares two builds of a program, or two profiles of it, and
// says which of the changes are regressions.
package diff

// An Aspect is the side of a program that a change is to.
type Aspect string

// The aspects, the most important first.
const (
	ABI         Aspect = "abi"
	Layout      Aspect = "layout"
	Cost        Aspect = "cost"
	Declaration Aspect = "declaration"
	Size        Aspect = "size"
)

// A Position is a line of the new build's source.
type Position struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// A Change is one difference between two builds.
type Change struct {
	Aspect Aspect `json:"aspect"`
	// Kind is a stable word for what happened, such as "field_moved".
	Kind string `json:"kind"`
	// Subject is the qualified name of the type, function, symbol or module.
	Subject string `json:"subject"`
	// Image is the binary of a bundle that the subject is in: its name, or its path if several have that.
	Image string `json:"image,omitempty"`
	// Text says what happened to the subject: "grew from 24 to 32 bytes".
	Text string `json:"text"`
	// Old and New are the two figures, of a change that has them.
	Old *int64 `json:"old,omitempty"`
	New *int64 `json:"new,omitempty"`
	// Regression says that the change is for the worse. A file's growth is only if it trips a gate.
	Regression bool `json:"regression"`
	// Breaks says that callers which were built against the old build depend on what changed.
	Breaks bool      `json:"breaks_abi"`
	Source *Position `json:"source,omitempty"`
	// Counts has each kind of cost, or each measure of a profile, that changed.
	Counts []Count `json:"counts,omitempty"`

	level  sizeLevel // Groups the changes of Size.
	weight int64     // Orders the changes of one aspect: more comes first.
	worse  int64     // Of a function's costs: the sites that are new, or newly in a loop.
}

// A Count is one figure on both sides.
type Count struct {
	Name string `json:"name"`
	Unit string `json:"unit,omitempty"` // "bytes", or "" for a plain count.
	Old  int64  `json:"old"`
	New  int64  `json:"new"`
	// OldInLoops and NewInLoops are how many of a function's sites are inside a loop.
	OldInLoops int64 `json:"old_in_loops,omitempty"`
	NewInLoops int64 `json:"new_in_loops,omitempty"`
}

// InBytes is the Unit of a Count of bytes.
const InBytes = "bytes"

// Growth returns the new figure less the old.
func (c Count) Growth() int64 { return c.New - c.Old }
