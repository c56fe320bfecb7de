final class Loaded { var value = 0 }

@inline(never) @_optimize(none) func keep<T>(_ value: T) {}

@_cdecl("plugin") public func plugin() {
    for _ in 0..<40 { keep(Loaded()) }
}
