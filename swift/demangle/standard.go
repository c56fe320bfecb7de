package demangle

import "sync"

// Modules that have an operator of their own.
const (
	stdlibName        = "Swift"
	objCName          = "__C"
	clangImporterName = "__C_Synthesized"
)

// standardSubstitution reads the abbreviation of a well-known module or type.
func (p *parser) standardSubstitution(Kind) *Node {
	standardTrees.once.Do(plantStandardTrees)
	count := 1
	switch c := p.peek(); {
	case p.eat('o'):
		return p.text(Module, objCName)
	case p.eat('C'):
		return p.text(Module, clangImporterName)
	case p.eat('g'):
		optional := standardTrees.types[0]['q']
		return p.remember(p.typ(p.node(BoundGenericEnum, optional, p.node(TypeList, p.pop(Type)))))
	case isDigit(c):
		count = p.natural()
	}
	types := &standardTrees.types[0]
	if p.eat('c') {
		types = &standardTrees.types[1]
	}
	c := p.next()
	if int(c) >= len(types) {
		return nil
	}
	if count > 1 {
		return p.repeat(types[c], count)
	}
	return types[c]
}

// standardTrees holds a shared tree for each of standardTypes, built on first use.
var standardTrees struct {
	once  sync.Once
	types [2][128]*Node
}

func plantStandardTrees() {
	var a arena
	for level := range standardTypes {
		for c, t := range &standardTypes[level] {
			if t.kind != 0 {
				standardTrees.types[level][c] = a.typ(a.node(t.kind, &stdlibModule, a.text(Identifier, t.name)))
			}
		}
	}
}

// standardTypes lists the types that follow "S", and those that follow "Sc".
var standardTypes = [2][128]struct {
	kind Kind
	name string
}{
	{
		'A': {Structure, "AutoreleasingUnsafeMutablePointer"},
		'B': {Protocol, "BinaryFloatingPoint"},
		'D': {Structure, "Dictionary"},
		'E': {Protocol, "Encodable"},
		'F': {Protocol, "FloatingPoint"},
		'G': {Protocol, "RandomNumberGenerator"},
		'H': {Protocol, "Hashable"},
		'I': {Structure, "DefaultIndices"},
		'J': {Structure, "Character"},
		'K': {Protocol, "BidirectionalCollection"},
		'L': {Protocol, "Comparable"},
		'M': {Protocol, "MutableCollection"},
		'N': {Structure, "ClosedRange"},
		'O': {Structure, "ObjectIdentifier"},
		'P': {Structure, "UnsafePointer"},
		'Q': {Protocol, "Equatable"},
		'R': {Structure, "UnsafeBufferPointer"},
		'S': {Structure, "String"},
		'T': {Protocol, "Sequence"},
		'U': {Protocol, "UnsignedInteger"},
		'V': {Structure, "UnsafeRawPointer"},
		'W': {Structure, "UnsafeRawBufferPointer"},
		'X': {Protocol, "RangeExpression"},
		'Y': {Protocol, "RawRepresentable"},
		'Z': {Protocol, "SignedInteger"},
		'a': {Structure, "Array"},
		'b': {Structure, "Bool"},
		'd': {Structure, "Double"},
		'e': {Protocol, "Decodable"},
		'f': {Structure, "Float"},
		'h': {Structure, "Set"},
		'i': {Structure, "Int"},
		'j': {Protocol, "Numeric"},
		'k': {Protocol, "RandomAccessCollection"},
		'l': {Protocol, "Collection"},
		'm': {Protocol, "RangeReplaceableCollection"},
		'n': {Structure, "Range"},
		'p': {Structure, "UnsafeMutablePointer"},
		'q': {Enum, "Optional"},
		'r': {Structure, "UnsafeMutableBufferPointer"},
		's': {Structure, "Substring"},
		't': {Protocol, "IteratorProtocol"},
		'u': {Structure, "UInt"},
		'v': {Structure, "UnsafeMutableRawPointer"},
		'w': {Structure, "UnsafeMutableRawBufferPointer"},
		'x': {Protocol, "Strideable"},
		'y': {Protocol, "StringProtocol"},
		'z': {Protocol, "BinaryInteger"},
	},
	{
		'A': {Protocol, "Actor"},
		'C': {Structure, "CheckedContinuation"},
		'E': {Structure, "CancellationError"},
		'F': {Protocol, "Executor"},
		'G': {Structure, "TaskGroup"},
		'I': {Protocol, "AsyncIteratorProtocol"},
		'J': {Structure, "UnownedJob"},
		'M': {Class, "MainActor"},
		'P': {Structure, "TaskPriority"},
		'S': {Structure, "AsyncStream"},
		'T': {Structure, "Task"},
		'c': {Structure, "UnsafeContinuation"},
		'e': {Structure, "UnownedSerialExecutor"},
		'f': {Protocol, "SerialExecutor"},
		'g': {Structure, "ThrowingTaskGroup"},
		'h': {Protocol, "TaskExecutor"},
		'i': {Protocol, "AsyncSequence"},
		's': {Structure, "AsyncThrowingStream"},
		't': {Structure, "UnsafeCurrentTask"},
	},
}
