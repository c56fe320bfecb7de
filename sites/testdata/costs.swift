// Each function has the costs that its name says. They are public, so that the
// optimiser keeps them, and the tests find them by name.

public protocol Drawable {
    func area() -> Int
    func draw()
}

open class Node {
    open var value = 0
    open var next: Node?
    public init() {}
    open func visit() {}
    open func load() async -> Int { value }
}

public final class Leaf: Node { public override func visit() { value = 1 } }

public final class Cell<T> {
    public var content: T
    public init(_ content: T) { self.content = content }
}

public struct Wide: Drawable {
    public var a, b, c, d: Int
    public func area() -> Int { a }
    public func draw() {}
}

public struct Failure: Error { public var code: Int }

public enum Payload {
    case nodes(Node, Node)
    case text(String)
    case list([Int], Node)
    case none
}

public indirect enum Tree {
    case leaf
    case branch(Int, Tree)
}

public func makeObject() -> Node { Node() }
public func makeGeneric() -> Cell<Int> { Cell(1) }
public func makeUnspecialised<T>(_ t: T) -> Cell<T> { Cell(t) }
public func makeArray(_ n: Int) -> [Int] { [n, n] }
public func makeClosure(_ n: Node, _ k: Int) -> () -> Int { { n.value &+ k } }
public func makeExistential(_ n: Int) -> any Drawable { Wide(a: n, b: n, c: n, d: n) }
public func makeError(_ n: Int) throws { throw Failure(code: n) }
public func makeIndirect(_ n: Int) -> Tree { .branch(n, .leaf) }

public func callMethod(_ n: Node) { n.visit() }
public func callWitness(_ d: any Drawable) { d.draw() }
public func callGeneric<T: Drawable>(_ d: T) { d.draw() }
public func callClosure(_ f: (Int) -> Int) -> Int { f(1) &+ 1 }
public func callModify(_ n: Node) { n.value &+= 1 }
public func callAsync(_ n: Node) async -> Int { await n.load() &+ 1 }
public func callAsyncClosure(_ f: () async -> Int) async -> Int { await f() &+ 1 }
public func callC(_ f: @convention(c) (Int) -> Int) -> Int { f(1) &+ 1 }
public func copyGeneric<T>(_ t: T) -> T { t }
public func copyPayload(_ p: Payload) -> (Payload, Payload) { (p, p) }
public func castClass(_ n: Node) -> Leaf? { n as? Leaf }
public func castProtocol(_ a: Any) -> (any Drawable)? { a as? any Drawable }
public func access(_ c: Cell<Int>) { c.content = 2 }

public func nestedLoops(_ n: Int, _ node: Node, _ f: () -> Void) {
    var i = 0
    while i < n {
        var j = 0
        while j < i {
            node.visit()
            j &+= 1
        }
        f()
        i &+= 1
    }
}

public func jumpTable(_ n: Int, _ node: Node, _ f: (Int) -> Void) {
    switch n {
    case 0: f(7)
    case 1: node.visit()
    case 2: f(node.value)
    case 3: node.next = nil
    case 4: node.value = 9
    case 5: node.next?.visit()
    default: break
    }
}

public func mapArray(_ all: [Double]) -> [Float] { all.map { Float($0) } }

public func visitElement(_ nodes: ContiguousArray<Node>, _ i: Int) { nodes[i].visit() }

public func boxGeneric<T: Drawable>(_ t: T) -> any Drawable { t }

public protocol Resizable { mutating func grow() }
public struct Canvas { public var margin: Int, content: any Resizable }
public func mutateExistential(_ c: inout Canvas) { c.content.grow() }
