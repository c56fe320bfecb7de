// Pairs of functions, before and after a change that makes code slower unseen.

public protocol Shape { func area() -> Int }

public enum Small: Shape {
    case square(Int)
    case box(Int, Int)
    public func area() -> Int { 1 }
}

public enum Grown: Shape {
    case square(Int)
    case box(Int, Int, Int, Int)
    public func area() -> Int { 2 }
}

public func wrapSmall(_ n: Int) -> any Shape { Small.box(n, n) }
public func wrapGrown(_ n: Int) -> any Shape { Grown.box(n, n, n, n) }

public func specialised(_ shape: Small) -> Int { generic(shape) }
public func generic<T: Shape>(_ shape: T) -> Int { shape.area() &+ 1 }

public struct Tally { public var total = 0 }
public final class Counter { public var total = 0 }

public func addToStructs(_ tallies: inout [Tally]) {
    for i in tallies.indices { tallies[i].total &+= 1 }
}

public func addToObjects(_ counters: [Counter]) {
    for counter in counters { counter.total &+= 1 }
}

public func castToProtocol(_ value: Any) -> Int { (value as? any Shape)?.area() ?? 0 }

public func arrayOnce(_ n: Int, _ use: ([Int]) -> Void) {
    let pair = [n, n]
    for _ in 0..<n { use(pair) }
}

public func arrayEachTime(_ n: Int, _ use: ([Int]) -> Void) {
    for i in 0..<n { use([i, n]) }
}
