// What second_file.swift builds on, from another object file of its module.
struct Outer { var id: Int }
struct Box<T> { var value: T }
protocol Shape { associatedtype Unit; func area() -> Unit }
class Animal { func speak() {} }
