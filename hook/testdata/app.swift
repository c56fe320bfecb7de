import Glibc

struct Point { var x, y: Double
  func scaled(by k: Double) -> Point { Point(x: x * k, y: y * k) }
  mutating func move(by d: Double) { x += d }
}
struct Card { var name, town: String; var age: Int }
struct Packed { var a: Int8; var b: Int16; var c: Bool; var d: Float }
enum Failure: Error { case empty, tooLarge(Int) }

open class Animal {
  var name = "Rex"
  open func speak(_ times: Int) -> String { "\(name) speaks \(times)" }
  final func shout(_ times: Int) -> String { original(times).uppercased() }
  public dynamic func original(_ times: Int) -> String { fatalError() }
  final consuming func leave() -> String { name }
  class func kind() -> String { "\(self)" }
}
class Dog: Animal {}
struct Collar { var pet: Animal; consuming func drop() -> String { pet.name } }
final class Leash { let pet: Animal; init(_ pet: Animal) { self.pet = pet } }

protocol Shape { func area(_ scale: Int) -> Double }
struct Square: Shape, CustomStringConvertible { var side: Double
  var description: String { "a square" }
  func area(_ scale: Int) -> Double { side * side * Double(scale) }
  func perimeter(_ scale: Int) -> Double { 4 * side * Double(scale) }
}

func greet(_ name: String) -> String { "Hello, \(name)" }
func add(_ a: Int, _ b: Int) -> Int { a + b }
func subtract(_ a: Int, _ b: Int) -> Int { a - b }
func twice(_ a: Int) -> Int { 2 * a }
func twice(_ a: Double) -> Double { 2 * a }
func negate(_ a: Int) -> Int { -a }
func card(_ age: Int) -> Card { Card(name: "Ann", town: "Oslo", age: age) }
func describe(_ card: Card, _ p: Packed, _ d: Double?, _ f: Failure) -> String { "\(card.town) \(p.a) \(p.b) \(p.c) \(p.d) \(d ?? -1) \(f)" }
func many(_ a: Int, _ b: String, _ c: String, _ d: String, _ e: Int8, _ f: Float) -> String { "\(a)\(b)\(c)\(d)\(e) \(f)" }
func append(_ word: String, to words: inout [String]) { words.append(word) }
func check(_ n: Int) throws -> Int { if n > 9 { throw Failure.tooLarge(n) }; return n }
func apply(_ f: @convention(c) (Double) -> Double, _ x: Double) -> Double { f(x) }
func favourite() -> Animal { rex }
func collarAddress() -> UnsafeRawPointer { UnsafeRawPointer(collar) }
func forever() { while true { pause() } }
func generic<T>(_ value: T) -> T { value }
func adder(_ n: Int) -> (Int) -> Int { { $0 + n } }
func doubled(_ a: Int) -> Int { 2 * placeholder(a) }
dynamic func placeholder(_ a: Int) -> Int { fatalError() }

let rex = Animal(), dog: Animal = Dog(), shape: any Shape = Square(side: 3)
let collar = UnsafeMutablePointer<Collar>.allocate(capacity: 1)
collar.initialize(to: Collar(pet: dog))
let tom = Animal()
tom.name = "Tom"
var handler = adder(10)
var handlers = [adder(1)]

repeat {
  print(greet("Bob"), add(5, 3), rex.speak(1), dog.speak(2), shape.area(2), handler(1), card(7).town, favourite().name, shape, separator: "|")
  print("ready")
  fflush(nil)
} while readLine() != nil
