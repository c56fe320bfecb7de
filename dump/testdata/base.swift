// A library with a stable ABI, for declarations.swift to build on.

open class Widget {
    public var title = ""
    public init() {}
    open func draw(scale: Double) {}
    open var isHidden: Bool { false }
}

public protocol Plugin {
    associatedtype Output
    var identifier: String { get }
    func run(_ input: Int) async throws -> Output
}

public struct Version {
    public var major: Int
    public init(major: Int) { self.major = major }
    public struct Tag { public var text: String }
}

public func makeSequence() -> some Sequence { [1] }
