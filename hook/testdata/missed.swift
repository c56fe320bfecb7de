open class Counter {
  public var count = 0
  @inline(never) open func next() -> Int { count += 1; return count }
}

public func small(_ a: Int) -> Int { a &* 31 ^ 5 }
public func caller(_ a: Int) -> Int { small(a) &+ 1 }
public func direct() -> Int { Counter().next() }
