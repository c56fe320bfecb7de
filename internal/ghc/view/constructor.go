package view

import (
	"math/big"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/value"
)

// builtin returns the name of a constructor of GHC's own libraries, whose modules move
// between versions, or "" for any other.
func builtin(c closure.Closure) string {
	if c.Name.Package == "main" || !strings.HasPrefix(c.Name.Module, "GHC.") {
		return ""
	}
	return c.Name.Name
}

// hasShape reports whether a constructor has so many pointers, and so many other words.
func hasShape(c closure.Closure, pointers, words uint32) bool {
	return c.Pointers() == pointers && c.NonPointers() == words
}

func (r *Viewer) constructor(v *opened, c closure.Closure) {
	v.ShortType = strings.Clone(c.Name.Name)
	if r.standard(v, c) {
		return
	}
	words := uint64(c.NonPointers())
	if r.isNullary(c) {
		if words = 0; c.Other(0) == 0 && builtin(c) == "" {
			v.Unknown = "it has no field, or one that is 0#"
		}
	}
	if v.Set(value.Variant, v.ShortType); isTuple(c) {
		v.Kind, v.Value.Value = value.Record, nil
	}
	v.setFields(c, words)
}

func isTuple(c closure.Closure) bool {
	name := builtin(c)
	return strings.HasPrefix(name, "(,") || strings.HasPrefix(name, "Tuple") && strings.HasPrefix(c.Name.Module, "GHC.Tuple")
}

// isNullary tells a constructor without fields from one with an unboxed word, as their tables
// are the same. The first is static, and is followed by the next closure, a table or padding.
func (r *Viewer) isNullary(c closure.Closure) bool {
	_, _, isScalar := scalar(builtin(c), 0)
	p := r.rt.Process
	return hasShape(c, 0, 1) && !isScalar && p.ModuleAt(c.Address) != nil && (c.Other(0) == 0 || p.ModuleAt(c.Pointer(1)) != nil)
}

// standard describes the values that have a syntax of their own, and reports whether c is one.
func (r *Viewer) standard(v *opened, c closure.Closure) bool {
	name := builtin(c)
	if typ, text, ok := scalar(name, c.Other(0)); ok && hasShape(c, 0, 1) {
		v.ShortType = typ
		v.Set(value.Scalar, text)
		return true
	}
	if _, isRope := ropeOf(c); isRope {
		r.rope(v, c)
		return true
	}
	switch {
	case isCons(c) || name == "[]":
		r.list(v, c)
		return true
	case isTreeNode(c) || isTreeTip(c):
		r.tree(v, c)
		return true
	case !hasShape(c, 1, 0):
		return false
	}
	inner, err := r.rt.At(c.Field(0))
	switch {
	case err != nil:
		return false
	case name == "STRef" || name == "MVar" || name == "TVar":
		return r.variable(v, inner, "")
	case inner.Type != infotable.ArrWords:
		return false
	case name == "IP" || name == "Jp#" || name == "IN" || name == "Jn#":
		r.bigNumber(v, inner, "Integer", name == "IN" || name == "Jn#")
	case name == "NB" || name == "NatJ#":
		r.bigNumber(v, inner, "Natural", false)
	case c.Name.String() == "Data.ByteString.Short.Internal.SBS":
		r.byteArray(v, inner, "ShortByteString")
	case c.Name.String() == "Data.Array.Byte.ByteArray":
		r.byteArray(v, inner, "ByteArray")
	default:
		return false
	}
	return true
}

// bigNumber reads a magnitude, whose limbs lie least first.
func (r *Viewer) bigNumber(v *opened, limbs closure.Closure, typ string, isNegative bool) {
	const largest = 1 << 20 // bytes; finding the digits takes more than linear time
	start, length := limbs.Bytes()
	v.Kind, v.ShortType = value.Scalar, typ
	if length > largest || r.report.RoomFor(length) < length {
		v.Literal, v.Omitted = "_", length
		v.Note("bytes", length)
		return
	}
	data, err := memory.Bytes(r.rt.Process, start, length)
	if v.fail(err) {
		return
	}
	data = slices.Clone(data)
	slices.Reverse(data)
	n := new(big.Int).SetBytes(data)
	if isNegative {
		n.Neg(n)
	}
	v.Set(value.Scalar, n.String())
}
