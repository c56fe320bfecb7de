package swiftgen

import (
	"encoding/binary"
	"fmt"

	"github.com/bonnet/bonnet/internal/testenv"
)

// A C function pointer comes only inside Callback. Where one lies directly in a
// value that is laid out at run time, Swift 6.0 contradicts itself: it counts one
// extra inhabitant there, and those of any pointer in compiled code. It treats a
// struct of that one field alike.
const prelude = `protocol Shape {}
protocol Named {}
protocol Delegate: AnyObject {}
protocol Observer: AnyObject {}
protocol HasPart { associatedtype Part }
struct Carrier<Part>: HasPart {}
struct Failure: Error, Shape, Named {}
struct Empty {}
struct Callback { var call: @convention(c) () -> Void; var flag: UInt8 }
class Leaf: Shape, Named, Delegate, Observer {}
let shared = Leaf()
func capture(_ n: Int) -> () -> Int { { n } }
`

const objcPrelude = `import ObjectiveC
@objc protocol Responder {}
class View: NSObject, Responder, Delegate, Named {}
let view = View()
`

const header = `struct CPoint { int x; double y; };
struct CPadded { long a; char b; };
struct CSmall { char a; short b; };
`

// smallLeaves is how many of the first leaves are those that enums pack tightly.
const smallLeaves = 7

// leaves returns the types that are not made of other generated ones.
func leaves(target testenv.Target) []*Type {
	types := []*Type{
		leaf("Bool",
			&Value{Source: "true", Bytes: []byte{1}, IsConstant: true},
			&Value{Source: "false", Bytes: []byte{0}, IsConstant: true}),
		integer("UInt8", 1), integer("UInt16", 2), integer("UInt32", 4),
		leaf("Leaf", sharedAs("Leaf")),
		leaf("Void", constant("()")),
		leaf("Empty", constant("Empty()")),

		integer("UInt64", 8), integer("UInt", 8),
		leaf("Int", constant("Int(-1)")),
		leaf("Float", constant("Float(-1.5)")),
		leaf("Double", constant("Double(-2.5)")),
		leaf("Int128", constant("Int128(-1)")),
		leaf("SIMD2<UInt8>", constant("SIMD2<UInt8>(repeating: 255)")),
		leaf("SIMD3<Float>", constant("SIMD3<Float>(repeating: -1)")),
		leaf("SIMD4<Double>", constant("SIMD4<Double>(repeating: -1)")),
		leaf("UnsafeRawPointer", constant("UnsafeRawPointer(bitPattern: -1)!")),
		leaf("Unmanaged<Leaf>", address("Unmanaged.passUnretained(shared)", 0)),
		leaf("String", address(`String("short")`, 1), address(`String("too long to lie in the value")`, 1)),
		leaf("Character", address(`Character("é")`, 1)),

		leaf("Any", address("(1 as Any)", 1)),
		leaf("(any Shape)", address("(Failure() as any Shape)", 1)),
		leaf("(any Shape & Named)", address("(Failure() as any Shape & Named)", 1)),
		leaf("(any Error & Named)", address("(Failure() as any Error & Named)", 1)),
		leaf("(any Error)", address("(Failure() as any Error)", 1)),
		leaf("(any Sendable)", address("(1 as any Sendable)", 1)),

		leaf("Int.Type", address("Int.self", 0)),
		leaf("Leaf.Type", address("Leaf.self", 0)),
		leaf("Any.Type", address("(Int.self as Any.Type)", 0)),
		leaf("(any Shape.Type)", address("(Leaf.self as any Shape.Type)", 0)),
		leaf("Callback", address("Callback(call: {}, flag: 1)", 0)),
		leaf("(() -> Int)", address("capture(1)", 1)),

		leaf("CPoint", constant("CPoint(x: -1, y: -1)")),
		leaf("CPadded", constant("CPadded(a: -1, b: 127)")),
		leaf("CSmall", constant("CSmall(a: 127, b: -1)")),
	}
	types = append(types, referents(target)[1:]...)
	if target == testenv.LinuxAMD64 {
		types = append(types, leaf("Float80", constant("Float80(-1)")))
	}
	if target.MachO() { // these fixtures' collections are not Apple's
		types = append(types, leaf("View.Type", address("View.self", 0)), leaf("AnyClass", address("(View.self as AnyClass)", 0)))
	} else {
		types = append(types, leaf("[Int]", address("[Int]([1, 2])", 1)), leaf("[Int: Bool]", address("[1: true]", 1)))
	}
	return types
}

// referents returns the types that a weak or unowned field can have.
func referents(target testenv.Target) (types []*Type) {
	for _, name := range []string{"Leaf", "AnyObject", "(any Delegate)", "(any Delegate & Observer)", "(any Leaf & Named)"} {
		types = append(types, leaf(name, sharedAs(name)))
	}
	if target.MachO() {
		for _, name := range []string{"NSObject", "View", "(any Responder)", "(any Responder & Delegate)", "(any View & Named)"} {
			types = append(types, leaf(name, address(fmt.Sprintf("(view as %s)", name), 1)))
		}
	}
	return types
}

func leaf(name string, values ...*Value) *Type {
	return &Type{Name: name, Values: values, weight: 1, isFunction: name == "(() -> Int)"}
}

func constant(source string) *Value { return &Value{Source: source, IsConstant: true} }

func address(source string, references int) *Value {
	return &Value{Source: source, References: references}
}

func sharedAs(name string) *Value {
	return &Value{Source: fmt.Sprintf("(shared as %s)", name), IsShared: true, References: 1}
}

func integer(name string, size int) *Type {
	t := leaf(name)
	for _, n := range []uint64{1<<64 - 1, 0x0807_0605_0403_0201} {
		n &= 1<<(8*size) - 1
		v := constant(fmt.Sprintf("%s(%#x)", name, n))
		v.Bytes = binary.LittleEndian.AppendUint64(nil, n)[:size]
		t.Values = append(t.Values, v)
	}
	return t
}
