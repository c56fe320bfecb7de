public final class Node { public var next: Node? }

@inline(never) public func short() -> String { "Hello" }
@inline(never) public func full() -> String { "fifteen letters" }
@inline(never) public func accented() -> String { "crème brûlée" }
@inline(never) public func long() -> String { "a literal that is too long to be small" }

@inline(never) public func either(_ flag: Bool) -> String {
    flag ? "the first of two long literals" : "the second of two long literals"
}

@inline(never) public func make() -> Node { Node() }
@inline(never) public func boxed(_ nodes: [Node?]) -> Any { nodes }

@inline(__always) func triple(_ x: Int) -> Int {
    x * 3 // the inlined line
}

@inline(never) public func sum(_ values: [Int]) -> Int {
    var total = 0
    for value in values { total &+= triple(value) }
    return total
}
