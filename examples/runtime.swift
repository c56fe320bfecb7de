import Glibc

class 🐶 {
  var name = "Rex"
  var tricks = ["sit", "roll"]
  func speak() -> String { "Woof" }
  final func whisper() -> String { "(\(name) whispers)" }
}

func counter(from start: Int) -> () -> Int {
  var count = start
  return { count += 1; return count }
}

func greet(_ name: String) -> String { "Hello, \(name)" }
func shout(_ name: String) -> String { original(name).uppercased() }
dynamic func original(_ name: String) -> String { fatalError("only for hook --original") }

let dog = 🐶()
let next = counter(from: 41)
print(greet("Ann"), dog.speak(), next())

if CommandLine.arguments.contains("--wait") {
  print("ready")
  fflush(nil)
  sleep(60)
}
