package demangle

// Options selects how a tree is printed. The zero value prints as swift-demangle does
// with no flags.
type Options struct {
	// NoSugar prints Swift.Optional<Swift.Int> rather than Swift.Int?, and likewise for
	// arrays and dictionaries. Simplified overrides it.
	NoSugar bool

	// Simplified prints the short form that debuggers and crash logs show: no modules,
	// parameter types, where clauses or details of thunks and specializations.
	Simplified bool

	HideModule           string // a module whose name is left out before its declarations
	HideStdlibModule     bool   // leave out "Swift."
	HideObjCModule       bool   // leave out "__C."
	HideLocalContexts    bool   // leave out the function around a local declaration
	HideClosureSignature bool   // leave out the type of a closure
}

// Append appends the text of the tree n to dst. It allocates only to grow dst. On an
// error it returns dst as it was.
func (o Options) Append(dst []byte, n *Node) ([]byte, error) {
	var p printer
	p.Options = o
	p.begin(dst)
	p.print(n)
	return p.finish(dst)
}
