// Values of Swift's libraries, and objects that are out of the ordinary. Nothing leaks, unless the argument is "lose".
import Foundation

final class Held { var me: Held? }
final class Constant: Sendable { let number = 7 }
final class Buffer: ManagedBuffer<Int, Held> {}

@inline(never) @_optimize(none) func escape<T>(_ value: T) -> T { value }

func looped() -> Held {
    let held = Held()
    held.me = held
    return held
}

func capture<T>(_ value: T) -> () -> T { escape { value } }

enum Globals {
    static let constant = Constant()
    nonisolated(unsafe) static var everything: [Any] = []
    nonisolated(unsafe) static var header = Data()
    nonisolated(unsafe) static var word: Substring = ""
    nonisolated(unsafe) static var bytes: ArraySlice<UInt8> = []
    nonisolated(unsafe) static var packets: [Data] = []
    nonisolated(unsafe) static var whole = Data()
}

let started = DispatchSemaphore(value: 0)

@Sendable func wait() async {
    started.signal()
    try? await Task.sleep(for: .seconds(3600))
}

@inline(never) func plant() {
    Globals.header = Data(repeating: 1, count: escape(1 << 20))[100..<140]
    Globals.word = String(repeating: "x", count: escape(1 << 16)).dropFirst(5).prefix(30)
    Globals.bytes = [UInt8](repeating: 1, count: escape(1 << 17))[1..<9]
    Globals.whole = Data(repeating: 2, count: escape(1 << 20))
    Globals.packets = [Data(repeating: 3, count: escape(1 << 20))[10..<70], Globals.whole[10..<70]]

    let buffer = Buffer.create(minimumCapacity: 3) { _ in 3 }
    buffer.withUnsafeMutablePointerToElements { for i in 0..<3 { ($0 + i).initialize(to: looped()) } }
    let formatter = DateFormatter()
    formatter.dateFormat = "yyyy-MM-dd"
    Globals.everything = [
        buffer, capture(looped()), NSMutableArray(array: [looped()]), escape(Globals.constant), \Held.me?.me,
        formatter, formatter.string(from: Date()), CharacterSet.letters, NSNumber(value: 1.5), URL(fileURLWithPath: "/a/b"),
        try! JSONSerialization.jsonObject(with: Data(#"{"a": [1, 2, {"b": "some text that is long enough"}]}"#.utf8)),
        try! NSRegularExpression(pattern: "a+b"), RunLoop.current,
    ]
    Task.detached {
        async let child: Void = wait()
        await withTaskGroup(of: Void.self) { group in for _ in 0..<2 { group.addTask(operation: wait) } }
        await child
    }
    Globals.everything.append(Task.detached { started.signal() })
    Task.detached { started.signal(); await Task.sleep(3_600_000_000_000) } // this old form waits through a job
    for _ in 0..<5 { started.wait() }
    usleep(200_000) // for the tasks to leave their threads
}

final class Event {}
final class Upload {
    var me: Upload?
    let body = Data(repeating: 4, count: escape(5000))
}
final class Feed: @unchecked Sendable {
    var task: Task<Void, Never>?
    var sum = 0
}

@inline(never) func lose() {
    // The stream's ring wraps around, and keeps the addresses of the events that it has dropped.
    Globals.everything.append(AsyncStream(bufferingPolicy: .bufferingNewest(3)) { for _ in 0..<100 { $0.yield(Event()) } })
    for _ in 0..<10 {
        let upload = escape(Upload()), feed = escape(Feed()), stream = AsyncStream<Int> { _ in }
        upload.me = upload
        feed.task = Task.detached {
            started.signal()
            for await n in stream { feed.sum += n }
        }
        started.wait()
    }
    usleep(200_000)
}

if CommandLine.arguments.last == "lose" { lose() } else { plant() }
_ = write(1, "ready\n", 6)
_ = readLine()
withExtendedLifetime(escape((Globals.header, Globals.word, Globals.bytes, Globals.packets, Globals.whole))) {}
