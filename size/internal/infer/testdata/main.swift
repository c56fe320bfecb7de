// Most of this module's optimised code is specialisations of the standard library's.
#if canImport(Shapes)
import Shapes
#endif

@_silgen_name("checksum") func checksum(_ seed: Int) -> Int

struct Order: Codable, Hashable {
    var name: String
    var count: Int
}

func tally(_ words: [String]) -> [Order] {
    Dictionary(words.map { ($0, 1) }, uniquingKeysWith: +).map { Order(name: $0, count: $1) }.sorted { $0.count < $1.count }
}

let canvas = Canvas()
for order in Set(tally(CommandLine.arguments)) {
    canvas.add(Square(side: Double(checksum(order.count))), to: order.name)
}
print(canvas.report().joined(separator: "\n"))
