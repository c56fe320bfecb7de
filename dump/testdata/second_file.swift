// Compiled on its own, beside first_file.swift. A line after "//=" must be in its dump.
//= extension Outer: CustomStringConvertible {
//= struct Inner {
//= var outer: Outer
//= var box: Box<Outer>
extension Outer { struct Inner { var outer: Outer; var box: Box<Outer> } }

extension Box { struct Lid { var value: T } }

//= struct Square: Shape {
struct Square: Shape { func area() -> Int { 1 } }

extension Outer: CustomStringConvertible { var description: String { "" } }

//= class Dog: Animal {
//= override func speak()
class Dog: Animal { override func speak() {} }
