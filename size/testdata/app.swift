public struct Box: Codable, Hashable {
    public var width: Int
    public var label: String
}

public struct Lid {
    public var size: Int
    public func encode(to other: Int) -> Int { size + other }
}

@inline(never) func describe<T>(_ value: T, _ count: Int) -> [T] { Array(repeating: value, count: count) }

public func run(_ n: Int) -> Int { describe(n, n).count + describe("a", n).count + describe(1.5, n).count }
