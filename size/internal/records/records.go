// Package records tells whose bytes the data of a program are, from the
// metadata that a release keeps when it has lost its symbols.
//
// Packages metadata and objc say where each record lies. This one gives each an
// owner: the same that its symbol would give it.
package records

import (
	"slices"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/size/internal/claim"
)

// Claims returns the records of a program, each with its owner and within one
// segment. They come in no order and may overlap: the first claim to a byte is the best.
func Claims(p *program.Program) []claim.Claim {
	if p.Image.Kind == image.DebugFile {
		return nil
	}
	inSwift, inObjC := p.Swift().Extents(), objcExtents(p)
	owners := newSwiftOwners(p.Image, inSwift)
	claims := make([]claim.Claim, 0, len(inSwift)+len(inObjC))
	claims = appendObjC(appendSwift(claims, inSwift, owners), inObjC, owners)
	return slices.DeleteFunc(claims, func(c claim.Claim) bool { return !isMapped(p.Image, c) })
}

// isMapped is false where a damaged record gives a wild address or size.
func isMapped(img *image.Image, c claim.Claim) bool {
	return slices.ContainsFunc(img.Segments, func(s *image.Segment) bool {
		offset := uint64(c.Address - s.Address)
		return s.Readable && offset < s.Size && c.Size <= s.Size-offset
	})
}
