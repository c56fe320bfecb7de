public protocol Shape { func area(_ scale: Double) -> Double }
public struct Packed { var a: Int8; var b: Int16; var c: Bool; var d: Int32 }
public struct Mixed { var f: Float; var a: Int8; var b: Int8; var d: Double }
public struct Floats { var a, b, c: Float }
public struct Four { var a: String; var b: Int; var c: Double }
public struct Five { var a, b: String; var c: Int }
public struct Weak { weak var object: Object? }
public struct Empty {}
public enum Suit { case hearts, spades }
public enum Single { case only(Double, Int) }
public enum Either { case number(Double), text(String), nothing }
public class Object {
  public var name = ""
  public init(_ name: String) { self.name = name }
  public func method(_ a: Int) throws -> String { name }
  public class func make(_ a: Float) -> Int { 0 }
}
extension Mixed: Shape {
  public func area(_ scale: Double) -> Double { d }
  public static func zero(_ a: Int) -> Int { a }
  public subscript(i: Int) -> Double { d }
}
extension Five { public func count(_ a: Int) -> Int { c } }

public func packed(_ a: Packed) -> Packed { a }
public func mixed(_ a: Mixed, _ b: Floats) -> Mixed { a }
public func four(_ a: Four) -> Four { a }
public func five(_ a: Five, _ b: Int) -> Five { a }
public func weak(_ a: Weak) -> Weak { a }
public func empty(_ a: Empty, _ c: Object.Type) {}
public func enums(_ a: Suit, _ b: Single, _ c: Either) -> Either { c }
public func optionals(_ a: Int?, _ b: Double?, _ c: Float?, _ d: String?, _ e: Object?, _ f: Bool?) -> Double? { b }
public func large(_ a: Four?, _ b: Five?) -> Five? { b }
public func tuple(_ a: (Int8, Int8, Float)) -> (Int8, Int8, Float) { a }
public func wide(_ a: (String, String, Int)) -> (String, String, Int) { a }
public func changed(_ a: inout Double, _ b: consuming String, _ c: Int...) {}
public func existentials(_ a: any Shape, _ b: any Error, _ c: AnyObject) -> Any { a }
public func functions(_ a: () -> Int, _ b: @escaping () -> Int, _ c: @convention(c) () -> Int) -> () -> Int { b }
public func collections(_ a: [Int], _ b: [String: Int], _ c: Substring, _ d: Character) -> Set<Int> { [] }

public func refusedGeneric<T>(_ a: T) {}
public func refusedAsync() async {}
public func refusedOpaque() -> some Shape { Mixed(f: 0, a: 0, b: 0, d: 0) }
public func refusedVector(_ a: SIMD4<Float>) {}
public func refusedLong(_ a: Float80) {}
public func refusedResilient(_ a: Mirror) {}
public func refusedSplit(_ a: (Int, Any)) {}
extension Array { public func refusedMember() {} }
extension Shape { public func refusedExtension() {} }
public func refusedThin(_ a: Int.Type) {}
