package records

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/size/internal/claim"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// maxText bounds the names of all owners together. Records can share a long name,
// so a small hostile file could otherwise ask for any amount.
const maxText = 64 << 20

// synthesizedModule is where symbols put the conformances that the importer of C makes.
const synthesizedModule = "__C_Synthesized"

var kinds = [...]claim.Kind{
	metadata.ForRuntime:    claim.Metadata,
	metadata.ForReflection: claim.Reflection,
	metadata.ForWitnesses:  claim.WitnessTable,
}

// swiftOwners names the owners of Swift's records.
type swiftOwners struct {
	contexts  map[memory.Address]*claim.Owner   // by descriptor
	spelled   map[memory.Address]*demangle.Node // private declarations, as their symbols have them
	landmarks []landmark                        // by address
	modules   map[string]bool
	text      map[*demangle.Node]string
	textSize  int
}

// A landmark is a descriptor whose module is certain.
type landmark struct {
	address memory.Address
	module  string
}

func newSwiftOwners(img *image.Image, extents []metadata.Extent) *swiftOwners {
	o := &swiftOwners{
		contexts: map[memory.Address]*claim.Owner{}, modules: map[string]bool{}, text: map[*demangle.Node]string{},
	}
	var enclosed []*metadata.Context
	private := map[memory.Address]bool{}
	for _, e := range extents {
		if c := e.Subject.Context; c != nil && c.Address == e.Address && c.Module() != metadata.ForeignModule {
			o.modules[c.Module()] = true
			if c.Kind.IsNominal() || c.Kind == metadata.KindProtocol { // the linker merges other kinds
				o.landmarks = append(o.landmarks, landmark{c.Address, c.Module()})
				if c.IsPrivate() {
					enclosed = append(enclosed, c)
				}
			}
			if isWithinPrivate(c) {
				private[c.Address] = true
			}
		} else if c := e.Subject.Conformance; c != nil && c.Address == e.Address && c.Module != "" && !c.IsSynthesized {
			o.landmarks = append(o.landmarks, landmark{c.Address, c.Module})
		}
	}
	slices.SortFunc(o.landmarks, func(a, b landmark) int { return cmp.Compare(a.address, b.address) })
	o.spelled = declarationsAt(img, private)
	// The anonymous context around a private declaration is there for its sake.
	for _, c := range enclosed {
		if o.contexts[c.Parent.Address] == nil {
			o.contexts[c.Parent.Address] = o.ofContext(c)
		}
	}
	return o
}

func isWithinPrivate(c *metadata.Context) bool {
	for c != nil && !c.IsPrivate() {
		c = c.Parent
	}
	return c != nil
}

// declarationsAt returns the types and protocols that symbols name at the wanted
// descriptors. Only symbols keep a private name's discriminator, and a type must
// have one spelling however its bytes were found.
func declarationsAt(img *image.Image, wanted map[memory.Address]bool) map[memory.Address]*demangle.Node {
	if len(wanted) == 0 {
		return nil
	}
	found := map[memory.Address]*demangle.Node{}
	symbols, _ := img.Symbols() // without them, there is no other spelling
	var parser demangle.Demangler
	for i := range symbols {
		s := &symbols[i]
		if !s.Code && (strings.HasSuffix(s.Name, "Mn") || strings.HasSuffix(s.Name, "Mp")) && wanted[s.Address] {
			if tree, err := parser.Parse(s.Name); err == nil {
				found[s.Address] = names.OwnerOf(tree).Type
			}
		}
	}
	return found
}

// appendSwift appends a claim for each extent whose subject is known.
func appendSwift(claims []claim.Claim, extents []metadata.Extent, o *swiftOwners) []claim.Claim {
	conformances := map[*metadata.Conformance]*claim.Owner{}
	for _, e := range extents {
		c := claim.Claim{Address: e.Address, Size: e.Size, Kind: kinds[e.Purpose]}
		switch conformance := e.Subject.Conformance; {
		case conformance != nil:
			if c.Owner = conformances[conformance]; c.Owner == nil {
				c.Owner = o.ofConformance(conformance)
				conformances[conformance] = c.Owner
			}
			c.Inferred = conformance.Module == "" && !conformance.IsSynthesized
		case e.Subject.Context != nil:
			c.Owner = o.ofContext(e.Subject.Context)
		default:
			continue
		}
		claims = append(claims, c)
	}
	return claims
}

func (o *swiftOwners) ofContext(c *metadata.Context) *claim.Owner {
	owner := o.contexts[c.Address]
	if owner == nil {
		owner = &claim.Owner{Module: c.Module(), Type: o.typeName(c.Tree)}
		o.contexts[c.Address] = owner
	}
	return owner
}

func (o *swiftOwners) ofConformance(c *metadata.Conformance) *claim.Owner {
	owner := &claim.Owner{Module: c.Module, Type: o.typeName(c.Type.Type), Protocol: o.typeName(c.Protocol.Type)}
	if c.IsSynthesized {
		owner.Module = synthesizedModule
	} else if owner.Module == "" {
		owner.Module = o.nearest(c.Address, metadata.ModuleOf(c.Type.Type), metadata.ModuleOf(c.Protocol.Type))
	}
	return owner
}

// nearest returns whichever of two modules has a descriptor next to addr, or "".
// A linker keeps each module's records together.
func (o *swiftOwners) nearest(addr memory.Address, first, second string) string {
	i, _ := slices.BinarySearchFunc(o.landmarks, addr, func(l landmark, addr memory.Address) int {
		return cmp.Compare(l.address, addr)
	})
	neighbours := o.landmarks[max(i-1, 0):min(i+1, len(o.landmarks))]
	for _, module := range []string{first, second} {
		if slices.ContainsFunc(neighbours, func(l landmark) bool { return l.module == module }) {
			return module
		}
	}
	return ""
}

// typeName spells the innermost type or protocol of a tree. It is "" if there is none.
func (o *swiftOwners) typeName(tree *demangle.Node) string {
	t := names.OwnerOf(tree).Type
	name, known := o.text[t]
	if !known && t != nil && o.textSize < maxText {
		name = cmp.Or(o.spelled[metadata.DescriptorOf(t)], t).String()
		o.text[t] = name
		o.textSize += len(name)
	}
	return name
}
