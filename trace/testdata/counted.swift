// Each mode allocates, retains and releases a known number of times.
import Glibc

final class Node { var value = 0 }
final class Threaded { var value = 0 }
final class Awaited { var value = 0 }
final class Forked<T> { var value: T? }
struct Element { var a = 0, b = 0 }
struct InChild {}
struct InParent {}

@inline(never) @_optimize(none) func keep<T>(_ value: T) {}

/// Makes one allocation, three retains and four releases.
@inline(__always) func churn<T: AnyObject>(_ object: __owned T) {
    let reference = Unmanaged.passUnretained(object)
    retainAndRelease(reference.toOpaque(), 3)
    withExtendedLifetime(object) {}
}

@inline(never) func makeNodes(_ count: Int) { for _ in 0..<count { churn(Node()) } }
@inline(never) func makeArrays(_ count: Int) { for i in 0..<count { keep(Array(repeating: Element(), count: 1 + i % 2)) } }
@inline(never) func makeStrings(_ count: Int) { for _ in 0..<count { keep(String(repeating: "x", count: 100)) } }
@inline(never) func chosen() { makeNodes(70); keep(0) }
@inline(never) func makeForked<T>(_: T.Type, _ count: Int) { for _ in 0..<count { keep(makeOne(T.self)) } }
@inline(never) @_optimize(none) func makeOne<T>(_: T.Type) -> Forked<T> { Forked<T>() }

protocol Growing { mutating func grow() }
struct Large: Growing {
    var words = (0, 0, 0, 0, 0)
    mutating func grow() { words.0 += 1 }
}

/// Changing a shared existential copies its box, which the runtime allocates and releases inline.
@inline(never) @_optimize(none) func copyBoxes() {
    let first: any Growing = Large()
    for _ in 0..<50 {
        var copy = first
        copy.grow()
    }
}

@inline(never) func awaited() async {
    for _ in 0..<100 {
        churn(Awaited())
        await Task.yield()
    }
}

func threads() {
    for _ in 0..<5 { // Later threads take over the stacks of earlier ones.
        let started = (0..<4).map { _ in
            var thread = pthread_t()
            pthread_create(&thread, nil, { _ in
                for _ in 0..<10_000 { churn(Threaded()) }
                return nil
            }, nil)
            return thread
        }
        for thread in started { pthread_join(thread, nil) }
    }
}

func forks() {
    makeNodes(1)
    let child = forkProcess()
    makeNodes(100_000)
    if child == 0 {
        makeForked(InChild.self, 30) // Its metadata is where the parent puts that of another type.
        _exit(0)
    }
    makeForked(InParent.self, 20)
    waitpid(child, nil, 0)
}

for mode in CommandLine.arguments.dropFirst() {
    switch mode {
    case "nodes": makeNodes(1000); chosen()
    case "library": makeArrays(200); makeStrings(300); copyBoxes()
    case "threads": threads()
    case "fork": forks()
    case "async":
        await withTaskGroup(of: Void.self) { group in
            for _ in 0..<8 { group.addTask { await awaited() } }
        }
    case "garbage": onBadStacks { makeStrings(1); keep(0) }
    case "wait": print("ready"); fflush(nil); _ = readLine()
    case "crash": kill(getpid(), SIGKILL)
    default:
        let library = dlopen(mode, RTLD_NOW)
        unsafeBitCast(dlsym(library, "plugin"), to: (@convention(c) () -> Void).self)()
    }
}
