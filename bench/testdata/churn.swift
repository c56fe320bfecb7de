// Does nothing but allocate, retain and release: objects on N threads, or strings and arrays.
// A second argument is the number of objects on each thread.
import Glibc

final class Node { var value = 0 }
final class Holder { var node = Node() }

@inline(never) func store(_ node: Node, in holder: Holder) { holder.node = node }

@inline(never) func objects() {
    let rounds = CommandLine.arguments.count > 2 ? Int(CommandLine.arguments[2])! : 20_000_000
    let first = Holder(), second = Holder()
    for _ in 0..<rounds {
        let node = Node()
        store(node, in: first)
        store(node, in: second)
    }
}

@inline(never) func strings() -> Int {
    var total = 0
    for i in 0..<500_000 {
        var words: [String] = []
        for j in 0..<4 { words.append("a string that is too long to be small: \(i + j)") }
        total += words.joined(separator: ",").utf8.count
    }
    return total
}

if let count = Int(CommandLine.arguments[1]) {
    let threads = (0..<count).map { _ in
        var thread = pthread_t()
        pthread_create(&thread, nil, { _ in objects(); return nil }, nil)
        return thread
    }
    for thread in threads { pthread_join(thread, nil) }
    print(count)
} else {
    print(strings())
}
