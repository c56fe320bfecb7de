private struct Key { var code: UInt16 }

func otherKey() -> Any { Key(code: 1) }
