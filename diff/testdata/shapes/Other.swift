// A namesake of the private type in Kit.swift, which does not change.
private struct Twin { var text = "", more = "" }
public func otherTwin() -> Any { Twin() }
