// Two versions of a library: the second is built with -D NEW. Each type shows
// one change, and Client.swift uses those that are public.

// MARK: Structs

#if NEW
public struct Grows { public var a = 1, b = 2, c = 3; var d = 4; public init() {} }
public struct Shrinks { public var a = 1; public init() {} }
public struct Swapped { public var b = 2, a = 1; public init() {} }
public struct Retyped { var hidden = 0.5; public var a = 1; public init() {} }
public struct Counted { var hidden = Plain(); public var a = 1; public init() {} }
public struct RetainsMore { var x = Plain(), y = Plain(); public init() {} }
public struct Opaque { var hidden = 1, more = 2; public init() {} }
public struct Large { var first = 0; public var a = 1, b = 2, c = 3, d = 4, e = 5; public init() {} }
public struct Generic<T> { public var b: T, a: T; public init(a: T, b: T) { self.a = a; self.b = b } }
@frozen public struct Frozen { public var extra = 7, a = 1; public init() {} }
public struct Thawed { public var a = 1; public init() {} }
@usableFromInline @frozen struct Part { var extra = 7, a = 5; @usableFromInline init() {} }
struct Internal { var extra = 7, a = 1 }
public struct Renamed { var after = 0; public var a = 1; public init() {} }
#else
public struct Grows { public var a = 1, b = 2, c = 3; public init() {} }
public struct Shrinks { var hidden = 9; public var a = 1; public init() {} }
public struct Swapped { public var a = 1, b = 2; public init() {} }
public struct Retyped { var hidden = 9; public var a = 1; public init() {} }
public struct Counted { var hidden = 9; public var a = 1; public init() {} }
public struct RetainsMore { var x = Plain(), y = 0; public init() {} }
public struct Opaque { var hidden = 1; public init() {} }
public struct Large { public var a = 1, b = 2, c = 3, d = 4, e = 5; public init() {} }
public struct Generic<T> { public var a: T, b: T; public init(a: T, b: T) { self.a = a; self.b = b } }
@frozen public struct Frozen { public var a = 1; public init() {} }
@frozen public struct Thawed { public var a = 1; public init() {} }
@usableFromInline @frozen struct Part { var a = 5; @usableFromInline init() {} }
struct Internal { var a = 1 }
public struct Renamed { var before = 0; public var a = 1; public init() {} }
#endif

@frozen public struct Whole { var part = Part(); public var a = 1; public init() {} }
public func total(_ g: Grows) -> Int {
    #if NEW
    g.a + g.b + g.c + g.d - 4
    #else
    g.a + g.b + g.c
    #endif
}
public func total(_ o: Opaque, _ more: Int) -> Int { o.hidden + more }
public func make() -> Any { Internal() }

// MARK: Enums

#if NEW
public enum Inserted { case a, new, b }
public enum Appended { case a, b, new }
@frozen public enum FrozenInserted { case a, new, b }
@frozen public enum Payload { case a(Int32), b(Float) }
@frozen public enum Recoded { case some(Three), none }
#else
public enum Inserted { case a, b }
public enum Appended { case a, b }
@frozen public enum FrozenInserted { case a, b }
@frozen public enum Payload { case a(Int32), b(Int32) }
@frozen public enum Recoded { case some(Bool), none }
#endif

@frozen public enum Three { case a, b, c }
@frozen public enum HoldsResilient { case some(Opaque), none }
public func inserted() -> Inserted { .b }
public func appended() -> Appended { .b }
public func frozenInserted() -> FrozenInserted { .b }
public func recoded() -> Recoded { .none }
public func payload() -> Payload { .b(2) }
public func holdsResilient() -> HoldsResilient { .some(Opaque()) }

// MARK: Classes

public final class Plain { public init() {} }

open class Reordered {
    public init() {}
    #if NEW
    open func two() -> Int { 2 }
    open func one() -> Int { 1 }
    #else
    open func one() -> Int { 1 }
    open func two() -> Int { 2 }
    #endif
}

open class Extended {
    public init() {}
    open func one() -> Int { 1 }
    #if NEW
    open func two() -> Int { 2 }
    #endif
}

public final class Object {
    #if NEW
    var extra = 7
    #endif
    public var a = 1
    public init() {}
}

open class Base { public var a = 1; public init() {} }
#if NEW
public final class Orphan { public init() {} }
#else
public final class Orphan: Base { override public init() {} }
#endif

// MARK: Protocols

public protocol Turned {
    #if NEW
    var two: Int { get }
    func one() -> Int
    #else
    func one() -> Int
    var two: Int { get }
    #endif
}
public func one(of t: some Turned) -> Int { t.one() }

public protocol Demanding {
    func one() -> Int
    #if NEW
    func two() -> Int
    #endif
}

public protocol Defaulted {
    func one() -> Int
    #if NEW
    func two() -> Int
    #endif
}

#if NEW
extension Defaulted { public func two() -> Int { 1 } }
public func use(demanding d: some Demanding) -> Int { d.two() }
public func use(defaulted d: some Defaulted) -> Int { d.two() }
#else
public func use(demanding d: some Demanding) -> Int { d.one() }
public func use(defaulted d: some Defaulted) -> Int { d.one() }
#endif

// MARK: Exports

public protocol Marked {}
public struct Unmarked { public init() {} }

#if NEW
public func second() -> Int { 2 }
public func first() -> Int { 1 }
public func added() {}
public struct AddedType { public var a = 1 }
public func retyped(_ x: Int32) -> Int { 1 }
func hidden() -> Int { 1 }
extension Plain { public var settable: Int { 1 } }
extension Plain: Marked {}
#else
public func first() -> Int { 1 }
public func second() -> Int { 2 }
public func removed() -> Int { 1 }
public struct RemovedType { public var a = 1; public init() {}; public enum Nested { case a } }
public func retyped(_ x: Int) -> Int { 1 }
public func hidden() -> Int { 1 }
extension Plain { public var settable: Int { get { 1 } set {} } }
extension Unmarked: Marked {}
#endif

// MARK: Private names

private struct Twin {
    var x = 1
    #if NEW
    var y = 2
    #endif
}
public func twin() -> Any { Twin() }

open class Secretive {
    public init() {}
    private func secret() -> Any { Twin() }
    public func local() -> some Equatable {
        struct Local: Equatable { var a = 1 }
        return Local()
    }
    lazy var viaClosure = { [self] in secret() }()
}
