// Package records tells whose bytes the data of a program are, from the
// metadata that a release keeps when it has lost its symbols.
package records

import (
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/size/internal/claim"
)

// Claims returns the records of a program, each with its owner. They come in
// no order and may overlap: the first claim to a byte is the best.
func Claims(p *program.Program) []claim.Claim {
	return nil
}
