// Holds as many objects as its argument says until standard input ends: half in a
// list, most of the rest in an array, and a hundredth in leaked cycles.
import Glibc

final class Node {
    var next: Node?
    init(next: Node?) { self.next = next }
}

final class Order {
    let customer: Customer
    var total = 0.0
    init(customer: Customer) { self.customer = customer }
}

final class Customer {
    var name = "someone"
    var lastOrder: Order?
}

let count = Int(CommandLine.arguments[1])!
var list: Node?
var orders: [Order] = []

for _ in 0..<count / 2 { list = Node(next: list) }
for index in 0..<count / 4 {
    let order = Order(customer: Customer())
    if index % 50 == 0 { order.customer.lastOrder = order } else { orders.append(order) }
}
print(getpid())
fflush(nil)
_ = readLine()
exit(list == nil || orders.isEmpty ? 1 : 0)
