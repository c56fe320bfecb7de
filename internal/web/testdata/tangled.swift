// Cycles of many sizes, and a long path. It prints "ready", then waits for its input to end.
import Glibc

class Node { var next: Node?, previous: Node? }
final class Tagged<Tag>: Node {}
final class Treasure: Node {}

/// Returns nodes that each have a longer type than the last.
func nodes<Tag>(_ count: Int, _: Tag.Type) -> [Node] {
    count == 0 ? [] : [Tagged<Tag>()] + nodes(count - 1, Tag?.self)
}

func link(_ nodes: [Node], bothWays: Bool = false) {
    for (node, next) in zip(nodes, nodes.dropFirst()) {
        node.next = next
        if bothWays { next.previous = node }
    }
}

func leak(_ nodes: [Node], bothWays: Bool = false) { link(nodes + [nodes[0]], bothWays: bothWays) }

func plant() -> Node {
    for size in [3, 4, 5, 8, 13] { leak(nodes(size, Int.self)) }
    for node in nodes(24, Bool.self) { leak([node]) }
    leak((0..<7).map { _ in Node() })
    leak(nodes(3, String.self), bothWays: true)
    let path = (0..<20).flatMap { _ in nodes(2, Int8.self) } + nodes(70, Double.self) + [Treasure()]
    link(path)
    return path[0]
}

let head = plant()
_ = write(1, "ready\n", 6)
_ = readLine()
