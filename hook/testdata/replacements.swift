public func greet(_ name: String) -> String { original(name) + "!" }
public dynamic func original(_ name: String) -> String { fatalError() }
