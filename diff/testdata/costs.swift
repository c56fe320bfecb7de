// Built twice, the second time with -D NEW.

public protocol Shape { var area: Int { get } }
public struct Square: Shape {
    public var side: Int
    public var area: Int { side &* side }
}
public final class Node { public var value = 0 }
@inline(never) @_optimize(none) public func keep(_ node: Node) {}
@inline(never) @_optimize(none) public func keep(_ values: [Int]) {}

// Regressions.

#if NEW
@_semantics("optimize.sil.specialize.generic.never")
#endif
@inline(never) public func doubled<S: Shape>(_ shape: S) -> Int { shape.area &* 2 }
public func losesSpecialisation(_ side: Int) -> Int { doubled(Square(side: side)) }

public enum Token: Shape {
    case word(Int, Int)
    #if NEW
    case range(Int, Int, Int, Int)
    #endif
    public var area: Int { 1 }
}
public func boxesEnum(_ n: Int) -> any Shape { Token.word(n, n) }

public final class Counter {
    public var total = 0
    public func checksInLoop(_ n: Int, _ step: (inout Int) -> Void, _ pause: () -> Void) {
        #if NEW
        for _ in 0..<n { step(&total); pause() }  // the check
        #else
        var sum = total
        for _ in 0..<n { step(&sum); pause() }
        total = sum
        #endif
    }
}

public func casts(_ value: Any) -> Bool {
    #if NEW
    return value is Shape  // the cast
    #else
    return true
    #endif
}

public func allocatesInLoop(_ n: Int) {
    #if NEW
    for _ in 0..<n { keep([n, n]) }  // the array
    #else
    let values = [n, n]
    for _ in 0..<n { keep(values) }
    #endif
}

#if NEW
public func changesSignature(_ shape: any Shape) -> Int { shape.area &+ 5 }
@inline(never) func newHelper(_ n: Int) { keep([n, 1, 2]) }
public func loopsOverNewHelper(_ n: Int) { for i in 0..<n { newHelper(i) } }
#else
public func changesSignature(_ shape: Square) -> Int { shape.area &+ 5 }
public func loopsOverNewHelper(_ n: Int) {}
#endif

// Harmless changes.

#if NEW
@inline(__always) func make(_ n: Int) { keep([n, 3, 4, 5]) }
@inline(never) func split(_ n: Int) { keep([n, 3, 4, 5, 6]) }
public func renamedAfter(_ n: Int) { keep([n, 7, 7, 7, 7, 7]) }
public func added(_ value: Any) -> Bool { value is Node }
#else
@inline(never) func make(_ n: Int) { keep([n, 3, 4, 5]) }
@inline(__always) func split(_ n: Int) { keep([n, 3, 4, 5, 6]) }
public func renamedBefore(_ n: Int) { keep([n, 7, 7, 7, 7, 7]) }
#endif
public func inlines(_ n: Int) -> Int { make(n); return 1 }
public func outlines(_ n: Int) -> Int { split(n); return 2 }

@inline(never) @_optimize(none) public func run(_ body: () -> Void) {}
public func renumbersClosures() {
    #if NEW
    run {}
    #endif
    run { keep(Node()) }
}

@inline(never) func tripled<S: Shape>(_ shape: S) { keep([shape.area, 3]) }
public func specialisesAgain(_ n: Int) {
    tripled(Square(side: n))
    #if NEW
    tripled(Token.word(n, n))
    #endif
}

public func improves(_ value: Any) -> Int {
    #if NEW
    return 3
    #else
    return value is Square ? 3 : 4
    #endif
}

// Its symbol depends on the name of this file.
@inline(never) private func hidden(_ n: Int) { keep([n, 8, 8, 8, 8, 8, 8, 8]) }
public func callsPrivate(_ n: Int) { hidden(n) }
