// Package infer works out whose code the functions of a stripped program are.
package infer

import (
	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/size/internal/claim"
)

// Code returns claims, in address order, for the functions that have no symbol of their own.
func Code(p *program.Program) ([]claim.Claim, error) {
	recovered, err := p.Recovered()
	if err != nil || len(recovered) == 0 {
		return nil, err
	}
	table, err := p.Table()
	if err != nil {
		return nil, err
	}
	functions, err := p.Functions()
	if err != nil {
		return nil, err
	}
	var claims []claim.Claim
	for _, f := range functions {
		if symbols := table.StartingAt(f.Address); len(symbols) > 0 && symbols[0].Tree != nil {
			owner := &claim.Owner{Module: names.OwnerOf(symbols[0].Tree).Module}
			claims = append(claims, claim.Claim{Address: f.Address, Size: f.Size, Owner: owner, Kind: claim.Code, Tree: symbols[0].Tree})
		}
	}
	return claims, nil
}
