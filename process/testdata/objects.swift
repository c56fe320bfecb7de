// Two million objects: a node each, and an array for every other node.
import Glibc

final class Node {
    var next: Node?
    var name: String
    var values: [Int]

    init(_ i: Int) {
        name = "n\(i)"
        values = i % 2 == 0 ? [i] : []
    }
}

let nodes = (0..<1_350_000).map(Node.init)
print("ready")
fflush(nil)
_ = readLine()
print(nodes.count)
