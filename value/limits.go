package value

// Limits that hold whatever is asked for.
const (
	MaxDepth  = 1000    // parts inside parts
	MaxValues = 1 << 20 // values, or words, in one report
	MaxText   = 1 << 28 // bytes of text in one report
)

// Limits say how much of a value to read. A zero is no limit of its own.
type Limits struct {
	Depth    int // levels of parts, or pointers followed in a row
	Elements int // of one collection, or words of one block
	Text     int // bytes of one string
	Values   int // values, or words, in all
}

// Budget returns how many values, or words, one report may hold.
func (l Limits) Budget() int { return Within(l.Values, MaxValues) }

// Words returns how many words of one block are read.
func (l Limits) Words() uint64 { return uint64(Within(l.Elements, MaxValues)) }

// Within returns a limit, or most if the limit is 0 or larger than that.
func Within(limit, most int) int {
	if limit <= 0 {
		return most
	}
	return min(limit, most)
}
