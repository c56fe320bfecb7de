// With the static runtime, this draws in many modules, mixed with C and C++.
import Foundation
struct P: Codable { var a: Int; var s: [String: Double] }
print(try JSONDecoder().decode(P.self, from: Data(CommandLine.arguments[1].utf8)), Date().formatted())
