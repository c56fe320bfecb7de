// A library module, which is linked into main.swift's.
public protocol Shape { var area: Double { get } }

public struct Square: Shape, Hashable {
    public var side: Double
    public init(side: Double) { self.side = side }
    public var area: Double { side * side }
}

open class Canvas {
    public var shapes: [String: [Shape]] = [:]
    public init() {}
    open func add(_ shape: Shape, to layer: String) { shapes[layer, default: []].append(shape) }
    open func report() -> [String] { shapes.keys.sorted().map { "\($0): \(shapes[$0]!.map(\.area).reduce(0, +))" } }
}
