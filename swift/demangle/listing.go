package demangle

// A Listing says what swift-demangle writes for each name, as its flags do.
type Listing struct {
	Options

	Echo     bool // start with "NAME ---> ", as for an argument without -compact
	Expand   bool // write the parse tree first
	TreeOnly bool // write the parse tree alone
	Classify bool // mark thunks, C conventions and names that are not Swift's
}

// AppendListing appends to dst what swift-demangle writes for name, less the
// final newline. A name that does not demangle stands for itself. It resets d.
func (d *Demangler) AppendListing(dst []byte, name string, l *Listing) []byte {
	d.Reset()
	tree, _ := d.Parse(name) // nil on any failure
	if l.Expand || l.TreeOnly {
		dst = append(append(append(dst, "Demangling for "...), name...), '\n')
		dst = appendTreeOrNull(dst, tree)
	}
	if l.TreeOnly {
		return dst
	}
	if l.Echo {
		dst = append(append(dst, name...), " ---> "...)
	}
	if l.Classify {
		dst = appendClassification(dst, name, tree)
	}
	if tree != nil {
		if out, err := l.Append(dst, tree); err == nil && len(out) > len(dst) {
			return out
		}
	}
	return append(dst, name...)
}

func appendTreeOrNull(dst []byte, tree *Node) []byte {
	if tree != nil {
		if out, err := AppendTree(dst, tree); err == nil {
			return out
		}
	}
	return append(dst, "<<NULL>>"...)
}
