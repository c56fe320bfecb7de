// For busy.c: gives a number back, by way of objects that are allocated, retained and released.
public final class Holder {
    let number: Int
    init(_ number: Int) { self.number = number }
}

@inline(never) public func pair(_ holder: Holder) -> [Holder] { [holder, holder] }

@_cdecl("through_objects") public func throughObjects(_ number: Int) -> Int { pair(Holder(number))[1].number }
