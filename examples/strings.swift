import Foundation

func hello() -> String {
  let s = "Hello"
  return s
}

func bridge(_ s: String) -> NSString { s as NSString }

let small = hello()
let literal = "Hello, from the program's file"
let native = String(repeating: "né", count: 10)

for _ in 1...3 { _ = bridge(small) }

if CommandLine.arguments.contains("--wait") {
  print("ready")
  fflush(nil)
  sleep(60)
}
