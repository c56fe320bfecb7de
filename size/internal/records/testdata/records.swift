public protocol Shape {
  associatedtype Unit: Numeric
  var area: Unit { get }
  func draw() async
}

public struct Square: Shape, Hashable {
  public var side: Int
  public var label: String?
  public var area: Int { side * side }
  public func draw() async {}
}

public enum Fill { case solid(Int), named(String), none }

public enum Either<Left, Right> { case left(Left), right(Right) }

public struct Pair<First: Equatable, Second> {
  public var first: First
  public var second: Second
}

extension Pair: Equatable where Second: Equatable {}

extension Pair where Second == Int {
  public struct Counted { public var count: Int }
}

public struct Token: ~Copyable { public var id: Int }

open class Canvas {
  public var fills: [Fill] = []
  public init() {}
  open func clear() {}
  open func flush() async {}
}

public class Window: Canvas {
  public override func clear() { fills = [] }
}

public class Layer<Content>: Canvas {
  public var content: Content?
}

private struct Secret: CustomStringConvertible {
  var description: String
}

public func secret() -> some CustomStringConvertible { Secret(description: "hidden") }

extension Int: Shape {
  public var area: Int { 0 }
  public func draw() async {}
}

public protocol Named { var name: String { get } }

extension Pair: Named where Second: Named {
  public var name: String { second.name }
}
