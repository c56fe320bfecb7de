// One of everything that a dump must show. Each "//=" comment is a line that the
// dump must have whether or not the binary is stripped, and each "//+" one that
// it must have where there are symbols.
import Base

//= protocol Shape: Hashable {
//= associatedtype Unit: Numeric
//+ var area: Self.Unit { get }
//+ var name: String { get set }
//+ init?(sides: Int)
//+ static func make() -> Self
public protocol Shape: Hashable {
    associatedtype Unit: Numeric
    var area: Unit { get }
    var name: String { get set }
    init?(sides: Int)
    static func make() -> Self
}

//= protocol Delegate: AnyObject {
public protocol Delegate: AnyObject { func finished(_ code: Int) }

//= protocol Table where Self.Rows.Element == String {
public protocol Table where Rows.Element == String { associatedtype Rows: Collection }

//+ extension Shape {
//+ func scaled<A1>(by: A1) -> Self where A1: BinaryFloatingPoint
extension Shape {
    public func scaled<T: BinaryFloatingPoint>(by factor: T) -> Self { self }
}

//= struct Square: Shape, Equatable, Hashable {
//= typealias Unit = Double
//= let side: Double
//= var name: String
//+ var area: Double { get {} }
//+ static func == (_: Square, _: Square) -> Bool
//+ static prefix func - (_: Square) -> Square
//+ subscript(corner: Int) -> (x: Double, y: Double) { get {} set {} }
public struct Square: Shape {
    public let side: Double
    public var name: String
    public var area: Double { side * side }
    public init?(sides: Int) { nil }
    public static func make() -> Square { fatalError() }
    public static func == (a: Square, b: Square) -> Bool { a.side == b.side }
    public static prefix func - (a: Square) -> Square { a }
    public subscript(corner corner: Int) -> (x: Double, y: Double) {
        get { (0, 0) }
        set {}
    }
}

//= class Node<A> where A: Comparable {
//= weak var parent: Node<A>?
//= unowned let owner: any Delegate
//= unowned(unsafe) var raw: AnyObject
//= var children: [Node<A>]
//= lazy var cache: [String: A]
//= struct Cursor<A1> where A1: Sequence {
//= var pair: (A, A1.Element?)
//+ func visit(_: (A) throws -> Void, then: @escaping @Sendable () async -> Int) throws
//+ class func root() -> Self?
open class Node<Value: Comparable> {
    public weak var parent: Node?
    public unowned let owner: any Delegate
    public unowned(unsafe) var raw: AnyObject
    public var children: [Node] = []
    public lazy var cache: [String: Value] = [:]
    public init(owner: any Delegate) { (self.owner, raw) = (owner, owner) }
    open func visit(_ body: (Value) throws -> Void, then: @escaping @Sendable () async -> Int) rethrows {}
    open func load() async {}
    open class func root() -> Self? { nil }
    public struct Cursor<S: Sequence> { public var pair: (Value, S.Element?) }
}

//= class Leaf: Node<Int> {
//= var cursor: Node<Int>.Cursor<[Bool]>?
//+ override func load() async
public final class Leaf: Node<Int> {
    public var cursor: Node<Int>.Cursor<[Bool]>?
    public override func load() async { print("leaf") }
}

//= class Button: Base.Widget {
//= var version: Base.Version
//= var tags: Set<Base.Version.Tag>
//+ override func draw(scale: Double)
//+ override var isHidden: Bool { get {} }
public class Button: Widget {
    public var version = Version(major: 1)
    public var tags: Set<Version.Tag> = []
    public override func draw(scale: Double) { print(scale) }
    public override var isHidden: Bool { true }
}

//= extension Base.Version.Tag: Equatable, Hashable {
extension Version.Tag: @retroactive Hashable {
    public static func == (a: Self, b: Self) -> Bool { a.text == b.text }
    public func hash(into hasher: inout Hasher) {}
}

//= struct Echo: Base.Plugin {
//= typealias Output = [Int]
//+ func run(_: Int) async throws -> [Int]
public struct Echo: Plugin {
    public var identifier: String { "echo" }
    public func run(_ input: Int) async throws -> [Int] { [input] }
}

//= enum Expression<A> {
//= case literal(A)
//= indirect case sum(Expression<A>, right: Expression<A>)
//= case labelled(text: String)
//= case `default`
public enum Expression<T> {
    case literal(T)
    indirect case sum(Expression, right: Expression)
    case labelled(text: String)
    case `default`
}

//= extension Expression: Equatable where A: Equatable {
extension Expression: Equatable where T: Equatable {}

//= extension Expression where A == Int {
//= struct Folded {
extension Expression where T == Int {
    public struct Folded { public var value: T }
}

//= extension Array: Table where Element == String {
extension Array: Table where Element == String { public typealias Rows = Self }

//= extension Dictionary where Key: Hashable {
//= enum Change {
//= case insert(Key, Value)
extension Dictionary {
    public enum Change { case insert(Key, Value) }
}

//= actor Counter: Actor {
//= var count: Int
public actor Counter { public var count = 0 }

//= struct Handle: ~Copyable {
//= let descriptor: Int32
//+ deinit {}
//+ func swap(with: inout Handle, drop: consuming Handle)
public struct Handle: ~Copyable {
    public let descriptor: Int32
    public func swap(with other: inout Handle, drop: consuming Handle) {}
    deinit { print(descriptor) }
}

//= struct Unique<A>: ~Copyable where A: ~Copyable {
//= extension Unique: Copyable where A: Copyable {}
public struct Unique<T: ~Copyable>: ~Copyable { public var value: T }
extension Unique: Copyable where T: Copyable {}

//= class Owner {
//+ var handle: Handle
public final class Owner { public var handle = Handle(descriptor: 0) }

//= struct Tuple<each A> where repeat each A: Equatable {
//= var values: (repeat [each A])
public struct Tuple<each T: Equatable> { public var values: (repeat [each T]) }

//= struct Existentials {
//= var anything: Any
//= var composed: (any Delegate & CustomStringConvertible)?
//= var classBound: any Button & Delegate
//= var primary: any Collection<Int>
//= var metatype: any Delegate.Type
//= var protocolType: (any Delegate).Type
//= var callback: (@MainActor @Sendable (inout Int, String...) async throws -> Never)?
//= var pointer: @convention(c) (Int32) -> Void
public struct Existentials {
    public var anything: Any
    public var composed: (any Delegate & CustomStringConvertible)?
    public var classBound: any Button & Delegate
    public var primary: any Collection<Int>
    public var metatype: any Delegate.Type
    public var protocolType: (any Delegate).Type
    public var callback: (@MainActor @Sendable (inout Int, String...) async throws -> Never)?
    public var pointer: @convention(c) (Int32) -> Void
}

public struct Failure: Error {}

//= struct Opaque: Table {
//= typealias Rows = [String]
public struct Opaque: Table { public typealias Rows = [String] }

//= protocol Screen {
public protocol Screen {
    associatedtype Body
    var body: Body { get }
}

//= typealias Body = Expression<[A]>
//+ var body: some Equatable { get {} }
public struct Home<T: Equatable>: Screen {
    public var body: some Equatable { Expression.literal([T]()) }
}

//= private struct Secret {
//= var 👍: Bool
private struct Secret { var 👍 = true }

//= struct Local {  // local to a function
//= var element: Int
//+ func wrap(_: Int) -> Any
public func wrap(_ value: Int) -> Any {
    struct Local { var element: Int }
    return (Local(element: value), Secret())
}

//+ func check(_: @autoclosure () -> Bool) throws(Failure)
public func check(_ condition: @autoclosure () -> Bool) throws(Failure) {}

//+ func each<each A>(_: repeat each A)
public func each<each T>(_ values: repeat each T) {}

//+ var limit: Int  // may be a let
public var limit = 3

//= struct Result {
//= var inner: Swift.Result<Int, Failure>
public struct Result { public var inner: Swift.Result<Int, Failure> }
