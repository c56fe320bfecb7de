// A value of every kind, with known contents.
import FoundationEssentials
import Glibc

protocol Shape {}
struct Point: Shape { var x: Double, y: Double }
struct Wide: Shape { var a = 1, b = 2, c = 3, d = 4 }
private struct Secret { var code: Int16 }
enum Suit { case hearts, spades }
indirect enum Tree { case leaf(Int), fork(left: Tree, right: Tree) }
struct Failure: Error { var code: Int }
class Animal { var legs = 4 }
final class Dog: Animal { var name = "Rex" }
final class Box<T> { var item: T; init(_ item: T) { self.item = item } }
actor Counter { var hits = 7 }
final class Person {
    var name: String
    var scores = [10, 20, 30]
    var friend: Person?
    weak var boss: Person?
    init(_ name: String) { self.name = name }
}
struct Card { unowned var owner: Person }
enum Config {
    static var shared = Box(CommandLine.arguments.count)
    static var untouched = Box(CommandLine.arguments.count)
}

func adder(_ n: Int, _ label: String) -> () -> Int { { n + label.count } }
func keeper<T>(_ item: T) -> () -> T { { item } }
func tally() -> () -> Int { var n = 41; return { n += 1; return n } }

var numbers = (Int8(-3), UInt64.max, 1.0, Float(0.1), 1e100, true, Int128.min)
var small = "héllo"
var literal = "a literal that is too long to be small"
var native = String(repeating: "ab", count: 20)
var part = native.dropFirst(37)
var markup = ["<img src=x onerror=alert(1)>"]
var point = Point(x: 1.5, y: -2)
private var secret = Secret(code: 99)
var tree = Tree.fork(left: .leaf(1), right: .leaf(2))
var nested: Int?? = .some(nil)
var ages = ["Ann": 30, "Bob": 41]
var bySuit: [Suit: Point] = [.spades: point]
var none: [Int: Int] = [:]
var primes: Set = [7]
var many = Array(0..<1000)
var window = many[10..<13]
var shapes: [any Shape] = [point, Wide()]
var anything: [Any] = [(a: 1, b: "two"), Int.self, Box([Suit.spades]), adder(1, "x"), Int?.none as Any]
var failure: any Error = Failure(code: 404)
var pet: Animal = Dog()
var counter = Counter()
var blobs = [Data(), Data([1, 2, 255]), Data(0..<40)[20..<38]]
var stamp = (UUID(uuidString: "E621E1F8-C36C-495A-93FC-0C247A3E6E5F")!, Date(timeIntervalSince1970: 86400.25))
var bodies = [Data(repeating: 0xab, count: 100)]
var add = adder(5, "five")
var keep = keeper(point)
var count = tally()
var ann = Person("Ann")
ann.friend = Person("Bob")
ann.friend!.friend = ann
ann.friend!.boss = ann
var card = Card(owner: ann)
var orphan = Person("Cy")
do { let gone = Person("Di"); orphan.boss = gone }
Config.shared.item = 12

// Hostile memory: a wild reference, a false count, and bits that are no case.
struct Damaged { var before = 1, wild: Unmanaged<Dog>, huge: [Int], suit: Suit, after = 2 }
var damaged = Damaged(wild: .fromOpaque(UnsafeRawPointer(bitPattern: 0x10000)!), huge: Array(1...3), suit: .hearts)
damaged.huge.withUnsafeMutableBufferPointer { $0.baseAddress![-2] = 1 << 60 }
withUnsafeMutableBytes(of: &damaged.suit) { $0[0] = 9 }

print("ready")
fflush(nil)
_ = readLine()
