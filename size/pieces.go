package size

import (
	"sort"

	"github.com/bonnet/bonnet/internal/parallel"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/size/internal/claim"
	"github.com/bonnet/bonnet/size/internal/infer"
	"github.com/bonnet/bonnet/size/internal/records"
)

// A piece is a range of addresses with one label. Lists of them are in order, and do not overlap.
type piece struct {
	start, end memory.Address
	*label
}

// findPieces gathers the evidence, and lets the better of it win where it overlaps.
func findPieces(p *program.Program, opts Options) ([]piece, error) {
	var symbols []symbol
	var recorded, inferred []piece
	err := parallel.Together(
		func() (err error) { symbols, err = labelSymbols(p, opts); return err },
		func() (err error) { recorded, err = claimedPieces(p, records.Claims(p), opts); return err },
		func() error {
			claims, err := infer.Code(p)
			if err == nil {
				inferred, err = claimedPieces(p, claims, opts)
			}
			return err
		})
	if err != nil {
		return nil, err
	}
	named, guessed, err := symbolPieces(p, symbols, recorded)
	return overlay(named, overlay(overlay(recorded, inferred), guessed)), err
}

// claimedPieces labels claims. Where two overlap, the first in the list wins.
func claimedPieces(p *program.Program, claims []claim.Claim, opts Options) ([]piece, error) {
	table, err := p.Table()
	if err != nil {
		return nil, err
	}
	labeller := newLabeller(opts)
	labels, pieces := make([]label, len(claims)), make([]piece, len(claims))
	for i, c := range claims {
		labels[i] = labeller.ofClaim(c, table)
		pieces[i] = piece{c.Address, c.Address + memory.Address(c.Size), &labels[i]}
	}
	return settle(pieces), nil
}

// settle orders pieces that may overlap, and gives each address to the first that has it.
func settle(rivals []piece) []piece {
	apart := true
	for i, p := range rivals {
		if p.start >= p.end || i > 0 && p.start < rivals[i-1].end {
			apart = false
			break
		}
	}
	switch half := len(rivals) / 2; {
	case apart:
		return rivals
	case half > 0:
		return overlay(settle(rivals[:half]), settle(rivals[half:]))
	}
	return nil
}

// appendApart appends as much of p as lies beyond the last piece.
func appendApart(pieces []piece, p piece) []piece {
	if len(pieces) > 0 {
		p.start = max(p.start, pieces[len(pieces)-1].end)
	}
	if p.start >= p.end {
		return pieces
	}
	return append(pieces, p)
}

// overlay returns the upper pieces, with what they leave uncovered of the lower.
func overlay(upper, lower []piece) []piece {
	merged := make([]piece, 0, len(upper)+len(lower))
	for _, low := range lower {
		for ; len(upper) > 0 && upper[0].start < low.end; upper = upper[1:] {
			merged = append(appendApart(merged, piece{low.start, upper[0].start, low.label}), upper[0])
		}
		merged = appendApart(merged, low)
	}
	return append(merged, upper...)
}

// pieceAt returns the piece that holds addr.
func pieceAt(pieces []piece, addr memory.Address) (piece, bool) {
	i := sort.Search(len(pieces), func(i int) bool { return pieces[i].end > addr })
	if i == len(pieces) || pieces[i].start > addr {
		return piece{}, false
	}
	return pieces[i], true
}
