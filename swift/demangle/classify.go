package demangle

import "strings"

// appendClassification appends what "swift-demangle -classify" puts before a
// name's text, if anything: "{T:target,C} ". N is a name that is not Swift's, T
// a thunk, and C a function without Swift's calling convention. The tree is nil
// if the name did not parse.
func appendClassification(dst []byte, name string, tree *Node) []byte {
	if !IsMangled(name) {
		return append(dst, "{N} "...)
	}
	head, tail, thunk := thunkTarget(name, tree)
	foreign := hasCConvention(tree.Child(0).kind())
	if !thunk && !foreign {
		return dst
	}
	dst = append(dst, '{')
	if thunk {
		dst = append(append(append(dst, "T:"...), head...), tail...)
	}
	if thunk && foreign {
		dst = append(dst, ',')
	}
	if foreign {
		dst = append(dst, 'C')
	}
	return append(dst, "} "...)
}

func hasCConvention(kind Kind) bool {
	switch kind {
	case TypeMetadataAccessFunction, ValueWitness, ProtocolWitnessTableAccessor,
		GenericProtocolWitnessTableInstantiationFunction, LazyProtocolWitnessTableAccessor,
		AssociatedTypeMetadataAccessor, AssociatedTypeWitnessTableAccessor,
		BaseWitnessTableAccessor, ObjCAttribute:
		return true
	}
	return false
}

// A thunkForm is the operator that makes a thunk, and what takes its place in
// the name of the function that the thunk calls.
type thunkForm struct {
	operator    string
	replacement string
	named       bool // whether the target can be told from the thunk's name
}

// thunkEndings end today's names.
var thunkEndings = [...]thunkForm{
	{"TA", "", true},
	{"Ta", "", true},
	{"To", "", true},
	{"TO", "", true},
	{"fC", "fc", true},
	{"TR", "", false},
	{"Tr", "", false},
	{"TW", "", false},
}

// oldThunkBeginnings begin old names.
var oldThunkBeginnings = [...]thunkForm{
	{"_TTo", "_T", true},
	{"_TTO", "_T", true},
	{"_TPA_", "", true},
	{"_TPAo_", "", true},
}

// thunkTarget reports whether name is a thunk's. The name of its target is head
// followed by tail, and is empty if it cannot be told.
func thunkTarget(name string, tree *Node) (head, tail string, thunk bool) {
	if prefixLength(name) == 0 {
		for _, form := range oldThunkBeginnings {
			if rest, ok := strings.CutPrefix(name, form.operator); ok {
				return form.replacement, rest, true
			}
		}
		return "", "", false
	}
	if !isThunkKind(tree.Child(0).kind()) && !isResumedThunk(tree) {
		return "", "", false
	}
	bare := withoutNumberedSuffix(name)
	for _, form := range thunkEndings {
		if rest, ok := strings.CutSuffix(withoutResumePoint(bare), form.operator); ok {
			if !form.named || bare != name {
				return "", "", true
			}
			return rest, form.replacement, true
		}
	}
	return "", "", false
}

func isThunkKind(kind Kind) bool {
	switch kind {
	case ObjCAttribute, NonObjCAttribute, PartialApplyForwarder, PartialApplyObjCForwarder,
		ReabstractionThunk, ReabstractionThunkHelper, ProtocolWitness, Allocator:
		return true
	}
	return false
}

// isResumedThunk reports whether tree is a later part of an async thunk.
func isResumedThunk(tree *Node) bool {
	first := tree.Child(0)
	resumed := first.is(AsyncAwaitResumePartialFunction) || first.is(AsyncSuspendResumePartialFunction)
	return resumed && isThunkKind(tree.Child(1).kind())
}

// withoutNumberedSuffix removes an ending such as ".1" or ".resume.0".
func withoutNumberedSuffix(name string) string {
	if strings.TrimRight(name, decimalDigits) != name {
		name, _, _ = strings.Cut(name, ".")
	}
	return name
}

// withoutResumePoint removes an ending such as "TQ0_" or "TY_".
func withoutResumePoint(name string) string {
	rest, ok := strings.CutSuffix(name, "_")
	rest = strings.TrimRight(rest, decimalDigits)
	if ok && (strings.HasSuffix(rest, "TQ") || strings.HasSuffix(rest, "TY")) {
		return rest[:len(rest)-len("TQ")]
	}
	return name
}
