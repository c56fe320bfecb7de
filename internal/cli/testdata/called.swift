import Glibc

final class Guest { var visits = 0 }
struct Size { var width: Int, scale: Double }

@inline(never) func greet(_ name: String, guest: Guest?, size: Size, loud: Bool) -> Int {
    guest?.visits += 1
    return name.utf8.count + size.width
}

@inline(never) func left() -> Int { greet("Hi", guest: nil, size: Size(width: -3, scale: 1.5), loud: true) }

@inline(never) func right() -> Int {
    greet(String(repeating: "long ", count: 4), guest: Guest(), size: Size(width: 1, scale: 2), loud: false)
}

var total = left()
for _ in 0..<6 { total += right() }
print(total)
exit(7)
