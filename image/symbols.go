package image

import "github.com/bonnet/bonnet/memory"

// A Symbol is a name that an image gives to one of its addresses.
type Symbol struct {
	Name     string // Borrowed; without Mach-O's leading underscore or an ELF version.
	Address  memory.Address
	Size     uint64 // 0 if it is not recorded, which in Mach-O it never is.
	Exported bool   // Other images can bind to it.
	Weak     bool   // Another image's definition may take its place.
	Code     bool   // It names instructions, not data.
	Resolver bool   // It is an IFUNC: its code returns the address of the function proper.
}

// An Import is a symbol that another image provides.
type Import struct {
	Name    string // Borrowed, and spelt as a [Symbol]'s.
	Library string // The name of a [Dependency]; empty if any may provide it.
	Weak    bool   // The image runs without it.
}

// A Function is a range of code that the image marks as one function.
type Function struct {
	Address memory.Address
	Size    uint64 // In Mach-O, this includes the padding that follows it.
}

// End returns the address that follows the function.
func (f Function) End() memory.Address { return f.Address + memory.Address(f.Size) }

// Symbols returns the defined symbols of the symbol tables and the exports trie,
// then those of the debug file, once each and in the file's order. Debugging entries
// are left out, and so are symbols whose value is not an address. The slice is shared:
// do not change it.
//
// Here and in the other tables, damage goes to [Image.Problems], and the only
// error is [memory.ErrFault].
func (img *Image) Symbols() ([]Symbol, error) { return img.symbols() }

// Imports returns the undefined symbols. The slice is shared.
func (img *Image) Imports() ([]Import, error) { return img.imports() }

// Functions returns the bounds of functions by address, from LC_FUNCTION_STARTS
// or .eh_frame, both of which survive stripping. The slice is shared.
func (img *Image) Functions() ([]Function, error) { return img.bounds() }

// Stripped reports whether the image has lost the symbols that it does not
// export, and has no debug file that gives them back.
func (img *Image) Stripped() bool {
	return img.tables.stripped() && (img.debug == nil || img.debug.Stripped())
}
