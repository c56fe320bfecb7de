// A heap with known answers. It prints "ready", then waits for its input to end.
//
//   App          plants every kind of leak, beside objects that are in use
//   App list N   keeps a list of N nodes
//   App busy     keeps rewiring rings that are all in use
import Glibc

// Leaks. Each class's name starts with Lost.

final class LostPayload { var text = "" }
final class LostParent { var child: LostChild?; let payload = LostPayload() }
final class LostChild { var parent: LostParent? }
final class LostHandler { var callback: (() -> Int)?; var calls = 0; var name = "" }
final class LostWatched { var me: LostWatched? }
final class LostNumbered { var me: LostNumbered? }
final class LostInArray { var all: [LostInArray] = [] }
final class LostInDictionary { var all: [Int: LostInDictionary] = [:] }
final class LostInAny { var value: Any = 0 }
final class LostInBoxedAny { var value: Any = 0 }
final class LostInEnum { var link = Link.none }
final class LostInIndirect { var chain = Chain.end }
final class LostInError { var error: (any Error)? }
final class LostStale { var me: LostStale? }
final class LostRetained { var number = 0 }
final class LostByTask { var number = 0 }

enum Link { case none, number(Int), text(String), object(LostInEnum), other(LostChild) }
indirect enum Chain { case end, link(LostInIndirect, Chain) }
struct Wide { var a = 1, b = 2, c = 3; var object: LostInBoxedAny }
struct Failure: Error { var code = 7; var object: LostInError }

// Objects in use.

final class Kept { var next: Kept?; var number = 0 }
final class KeptRing { var next: KeptRing? }
final class KeptByC { var me: KeptByC? }
final class KeptByStack { var me: KeptByStack? }
final class KeptByTask { var me: KeptByTask?; var number = 0 }
final class Generic<T> { var value: T; init(_ value: T) { self.value = value } }
final class Watcher { weak var watched: LostWatched?; var address = 0 }
final class Dead { var kept: Kept? }
final class Mourner { unowned let dead: Dead; weak var gone: Dead?; init(_ dead: Dead) { self.dead = dead } }
actor Counter { var kept = Kept() }

final class World {
    var list: Kept?
    var ring: KeptRing?
    var generics: [AnyObject] = []
    var watchers: [Watcher] = []
    var mourners: [Mourner] = []
    var spare: [LostStale] = []
    var vacated: [Int: LostStale] = [:]
    var foreign = UnsafeMutablePointer<UnsafeMutableRawPointer>.allocate(capacity: 4)
    var continuations: [UnsafeContinuation<Void, Never>] = []
    var counter = Counter()
    var copies: [String] = []
    var word: Substring = ""
    var most: Substring = ""
    var few: ArraySlice<Int> = []
}

nonisolated(unsafe) var world: World?
nonisolated(unsafe) var addressInGlobal = 0
nonisolated(unsafe) var started = sem_t()

// The optimiser must believe that the object escapes.
@inline(never) @_optimize(none) func escape<T>(_ value: T) -> T { value }

@inline(never) func plantCycles(_ world: World) {
    for _ in 0..<100 {
        let parent = escape(LostParent()), child = escape(LostChild())
        (parent.child, child.parent) = (child, parent)
    }
    for _ in 0..<10 {
        let handler = escape(LostHandler()), step = escape(1)
        handler.callback = { handler.calls + step }
    }
    for _ in 0..<5 {
        let object = escape(LostWatched()), watcher = Watcher()
        (object.me, watcher.watched) = (object, object)
        world.watchers.append(watcher)
    }
    for _ in 0..<3 {
        let object = escape(LostNumbered()), watcher = Watcher()
        object.me = object
        watcher.address = Int(bitPattern: Unmanaged.passUnretained(object).toOpaque())
        addressInGlobal = watcher.address
        world.watchers.append(watcher)
    }
    for i in 0..<2 {
        let a = escape(LostInArray()); a.all.append(a)
        let d = escape(LostInDictionary()); d.all[i] = d
        let x = escape(LostInAny()); x.value = x
        let w = escape(LostInBoxedAny()); w.value = Wide(object: w)
        let e = escape(LostInEnum()); e.link = .object(e)
        let c = escape(LostInIndirect()); c.chain = .link(c, .end)
        let f = escape(LostInError()); f.error = Failure(object: f)
    }
    for i in 0..<50 {
        let object = escape(LostStale())
        object.me = object
        world.spare.append(object)
        world.vacated[i] = object
    }
    world.spare.removeAll(keepingCapacity: true)
    for i in 0..<50 { world.vacated[i] = nil }
    for _ in 0..<4 { _ = Unmanaged.passRetained(escape(LostRetained())) }
}

@inline(never) func plantKept(_ world: World) {
    grow(world, by: 1000)
    world.ring = ring(of: 7)
    world.generics = [Generic(1), Generic(2), Generic("three"), Generic([Generic(4.0)])]
    let held = escape(KeptByC())
    held.me = held
    world.foreign[2] = Unmanaged.passRetained(held).toOpaque()
    for _ in 0..<6 {
        let dead = escape(Dead()), gone = escape(Dead()), mourner = Mourner(dead)
        (dead.kept, mourner.gone) = (world.list, gone)
        world.mourners.append(mourner)
        withExtendedLifetime((dead, gone)) {}
    }
    for _ in 0..<30 { world.copies.append("the same text, many times over: " + String(escape(42))) }
    world.word = String(repeating: "x", count: escape(1 << 20)).prefix(20)
    world.most = String(repeating: "y", count: escape(1 << 20)).dropFirst(20)
    world.few = Array(0..<escape(100_000))[10..<13]
}

@inline(never) func grow(_ world: World, by count: Int) {
    for _ in 0..<count {
        let node = Kept()
        node.next = world.list
        world.list = node
    }
}

@inline(never) func ring(of count: Int) -> KeptRing {
    let first = KeptRing()
    var last = first
    for _ in 1..<count {
        let next = KeptRing()
        last.next = next
        last = next
    }
    last.next = first
    return first
}

final class Waiter {
    @inline(never) func inner(keep: Bool) async -> Int {
        await withUnsafeContinuation { continuation in
            if keep { world!.continuations.append(continuation) }
            sem_post(&started)
        }
        return escape(1)
    }

    @inline(never) func outer(keep: Bool) async -> Int { await inner(keep: keep) + escape(1) }
}

@inline(never) func plantTasks() {
    sem_init(&started, 0, 0)
    for keep in [false, false, true, true, true] {
        Task.detached {
            if keep {
                let object = escape(KeptByTask())
                object.me = object
                object.number = await Waiter().outer(keep: true)
            } else {
                let object = escape(LostByTask())
                object.number = await Waiter().outer(keep: false)
            }
        }
        sem_wait(&started)
    }
    usleep(100_000) // for the last task to leave its thread
}

@inline(never) func rewire(_ world: World) {
    var rings = (0..<8).map { _ in ring(of: 3) }
    var table: [Int: KeptRing] = [:]
    for i in 0... {
        let first = rings.removeLast(), extra = KeptRing()
        (extra.next, first.next) = (first.next, extra)
        table[i % 64] = first
        first.next = first.next!.next
        rings.insert(first.next!, at: 0)
        if i % 1000 == 0 { table = [:] }
    }
}

func inThread(_ body: @escaping @convention(c) (UnsafeMutableRawPointer?) -> UnsafeMutableRawPointer?) -> pthread_t {
    var thread = pthread_t()
    pthread_create(&thread, nil, body, nil)
    return thread
}

@inline(never) func run() {
    world = World()
    switch CommandLine.arguments.dropFirst().first {
    case "list":
        grow(world!, by: Int(CommandLine.arguments[2])!)
    case "busy":
        _ = inThread { _ in rewire(world!); return nil }
    default:
        plantCycles(world!)
        plantKept(world!)
        plantTasks()
    }
    let local = escape(KeptByStack())
    local.me = local
    _ = write(1, "ready\n", 6)
    _ = readLine()
    _ = escape(local)
    _exit(0)
}

run()
