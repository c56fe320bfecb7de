package records

import (
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/objc"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/size/internal/claim"
	"github.com/bonnet/bonnet/swift/metadata"
)

// objcExtents returns those of Objective-C's records, which Swift's classes have too.
func objcExtents(p *program.Program) []objc.Extent {
	var swiftClasses []memory.Address
	for _, t := range p.Swift().Types {
		if addr := p.Swift().Metadata(t); addr != 0 && t.Kind == metadata.KindClass {
			swiftClasses = append(swiftClasses, addr)
		}
	}
	return objc.Extents(p.Image, swiftClasses)
}

// appendObjC appends a claim for each extent. What was written in Objective-C has no module.
func appendObjC(claims []claim.Claim, extents []objc.Extent, swift *swiftOwners) []claim.Claim {
	var record any
	var owner *claim.Owner
	for _, e := range extents {
		if e.Of != record {
			record, owner = e.Of, objcOwner(e.Of, swift)
		}
		claims = append(claims, claim.Claim{Address: e.Address, Size: e.Size, Owner: owner, Kind: claim.Metadata})
	}
	return claims
}

func objcOwner(record any, swift *swiftOwners) *claim.Owner {
	switch r := record.(type) {
	case *objc.Class:
		if owner := swift.contexts[r.SwiftDescriptor]; owner != nil {
			return owner
		}
		return ownerNamed(r.Name)
	case *objc.Protocol:
		return ownerNamed(r.Name)
	case *objc.Category:
		owner := ownerNamed(r.Class.Name)
		if tree := r.Class.SwiftName(); tree != nil {
			owner.Type = tree.String()
		}
		// Swift names an extension after its module, and numbers those after the first.
		owner.Module = ""
		for _, module := range []string{strings.TrimRight(r.Name, "0123456789"), r.Name} {
			if swift.modules[module] {
				owner.Module = module
			}
		}
		return owner
	}
	return new(claim.Owner)
}

// ownerNamed returns the class or protocol that Objective-C's runtime knows by name.
func ownerNamed(name string) *claim.Owner {
	if tree := objc.SwiftName(name); tree != nil {
		return &claim.Owner{Module: names.OwnerOf(tree).Module, Type: tree.String()}
	}
	return &claim.Owner{Type: name}
}
