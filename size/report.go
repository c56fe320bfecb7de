// Package size says where a program's bytes went: by module, type, function,
// kind or section. Every byte of the file has exactly one owner.
//
// A symbol is the best evidence of whose bytes are whose. Then come the records of
// Swift and Objective-C, and then inference. What is left belongs to its section, in
// a row whose name is in square brackets.
package size

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bonnet/bonnet/memory"
)

// A Key says what the rows of one level are.
type Key string

// The keys.
const (
	ByModule   Key = "module"
	ByPackage  Key = "package" // Only Haskell's modules have one; any other stands for itself.
	ByType     Key = "type"
	ByFunction Key = "function" // Named data too.
	ByKind     Key = "kind"
	BySection  Key = "section"
	ByImage    Key = "image"
)

// Keys returns every key.
func Keys() []Key { return []Key{ByModule, ByPackage, ByType, ByFunction, ByKind, BySection, ByImage} }

// Options say how to group the bytes. The zero value gives every module.
type Options struct {
	By     []Key // The outermost level first.
	Limit  int   // The rows to keep at each level, the rest being summed in one more; 0 for all.
	Advice bool  // Also look for what could be made smaller.

	// In narrows the report to one row, by its name under each of the first keys.
	In []string
	// MinPercent sums the rows that have less of the total than this, as Limit does.
	MinPercent float64
}

// ErrNoRow says that [Options.In] names no row.
var ErrNoRow = errors.New("there is no row")

// Check says what is wrong with the options, if anything is.
func (o Options) Check() error {
	for i, key := range o.By {
		switch {
		case !slices.Contains(Keys(), key):
			return fmt.Errorf("%q is not one of the keys %v", key, Keys())
		case slices.Contains(o.By[:i], key):
			return fmt.Errorf("the key %s is given twice", key)
		}
	}
	switch {
	case o.Limit < 0:
		return fmt.Errorf("the limit of %d rows is negative", o.Limit)
	case !(0 <= o.MinPercent && o.MinPercent <= 100):
		return fmt.Errorf("%v is not a percentage", o.MinPercent)
	case len(o.In) >= max(len(o.By), 1):
		return fmt.Errorf("no key is left to divide %s by", o.In[len(o.In)-1])
	}
	return nil
}

// Bytes is how much room something takes.
type Bytes struct {
	File     uint64 `json:"file_bytes"`
	Memory   uint64 `json:"memory_bytes"`
	Inferred uint64 `json:"inferred_bytes"` // The part of File whose owner no symbol or record states.
}

func (b *Bytes) add(more Bytes) {
	b.File += more.File
	b.Memory += more.Memory
	b.Inferred += more.Inferred
}

// A Row is the bytes of one owner.
type Row struct {
	Name    string `json:"name"`
	Short   string `json:"short_name,omitempty"` // Without the name of the row that it is in.
	Package string `json:"package,omitempty"`    // Of a Haskell module, unless several have one by this name.
	Bytes
	Unattributed uint64         `json:"unattributed_bytes,omitempty"` // The part of File of which only the section is known.
	Address      memory.Address `json:"address,omitempty"`            // Of a function's code; the first, if several have the name.
	Described    bool           `json:"described,omitempty"`          // It is a Swift type, and has reflection data here.

	Summed int    `json:"summed_rows,omitempty"` // The rows beyond the limit that this one stands for.
	Rows   []*Row `json:"rows,omitempty"`        // The next level, which adds up to this row.

	byName map[string]*Row // Only while it is being filled.
}

// Coverage says how much of the machine code was given to a module or a package.
type Coverage struct {
	File       uint64 `json:"file_bytes"`
	Attributed uint64 `json:"attributed_bytes"`
	Inferred   uint64 `json:"inferred_bytes"` // A part of Attributed.
}

// WholeFile is what most reports cover.
const WholeFile = "the whole file"

// A Report divides a file among its owners, the largest first. It borrows nothing
// from the program.
type Report struct {
	Path        string   `json:"path"`
	Covers      string   `json:"covers"`                 // What Total is the size of, in words.
	In          []*Row   `json:"in,omitempty"`           // The rows that it was narrowed to, the outermost first.
	By          []Key    `json:"by"`                     // The keys of Rows.
	HasPackages bool     `json:"has_packages,omitempty"` // Some of the file is Haskell's.
	Total       Bytes    `json:"total"`
	Code        Coverage `json:"code"`
	Rows        []*Row   `json:"rows"`
	Advice      *Advice  `json:"advice,omitempty"`
	Problems    []string `json:"problems"`
}
