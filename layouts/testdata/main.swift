protocol Named {}
protocol Walker: Named {
    associatedtype Step: Equatable
    func walk(_ step: Step)
}

class Animal: Walker {
    let legs: Int8 = 4
    func speak() {}
    func rest(hours: Int) {}
    func walk(_ step: Int) {}
}
class Dog: Animal {
    let tricks = 0
    override func speak() {}
    func fetch() {}
}
class Puppy: Dog {
    override func speak() {}
    func play() {}
}
final class Rock { struct Inner {} }

private struct Key { var code: UInt8 }
struct Box<T> {
    var flag: Bool
    var value: T
    struct Inner<U> { var pair: (T, U) }
}
struct Row<each T> { var cells: (repeat each T) }

enum Pet { case dog(Dog), rock(Rock), none, unknown }
enum Reading { case byte(UInt8), pair(UInt8, UInt8), off, broken }

func show<T>(_ name: String, _: T.Type) {
    print("\(name)|\(MemoryLayout<T>.size) \(MemoryLayout<T>.stride) \(MemoryLayout<T>.alignment)")
}
func show<T>(_ name: String, _ label: String, _ value: T) {
    print("\(name)|\(label)|" + withUnsafeBytes(of: value) { $0.map { String($0) }.joined(separator: " ") })
}

show("Box<Int>", Box<Int>.self)
show("Box<Int16>.Inner<String?>", Box<Int16>.Inner<String?>.self)
show("Row<Bool, Int, Bool>", Row<Bool, Int, Bool>.self)
show("[String: Dog?]", [String: Dog?].self)
show("(Bool, x: Int)?", (Bool, x: Int)?.self)
show("any Named & Sendable", (any Named & Sendable).self)
show("Animal & Named", (Animal & Named).self)
show("any Named.Type", (any Named.Type).self)
show("Result<Int, any Error>", Result<Int, any Error>.self)
show("() async -> Void", (() async -> Void).self)
show("Pet", "dog", Pet.dog(Dog()))
show("Pet", "rock", Pet.rock(Rock()))
show("Pet", "none", Pet.none)
show("Pet", "unknown", Pet.unknown)
show("Reading", "pair", Reading.pair(1, 2))
show("Reading", "broken", Reading.broken)
show("Bool?", "none", Bool?.none)
show("String?", "none", String?.none)
show("String?", "some", String?.some("a"))
