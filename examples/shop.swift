// A small program for trying bonnet on. README.md in this folder says how the
// binaries beside it are built.

protocol Priced {
    var cents: Int { get }
}

struct Item: Priced, Hashable {
    let name: String
    var isGift: Bool
    var cents: Int
}

enum Discount {
    case none
    case percent(Int)
    indirect case both(Discount, Discount)
}

final class Customer {
    let name: String
    var carts: [Cart<Item>] = []
    init(name: String) { self.name = name }
}

class Cart<Line: Priced> {
    weak var owner: Customer?
    var lines: [Line] = []
    var discount = Discount.none

    func add(_ line: Line, count: Int) { lines += Array(repeating: line, count: count) }
    func total() -> Int { lines.reduce(0) { $0 + $1.cents } }
}

let customer = Customer(name: "Guest")
let cart = Cart<Item>()
cart.owner = customer
customer.carts.append(cart)
cart.add(Item(name: "Tea", isGift: false, cents: 450), count: 2)
print(customer.name, "owes", cart.total())
