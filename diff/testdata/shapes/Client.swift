// Uses the one declaration of Kit.swift that its argument names, and exits with
// 0 if that works. Weak linking keeps a lost symbol from failing the others.
@_weakLinked import Kit

struct Turner: Turned { func one() -> Int { 1 }; var two: Int { 2 } }
struct Demander: Demanding { func one() -> Int { 1 } }
struct Defaulter: Defaulted { func one() -> Int { 1 } }
func isMarked(_: some Marked) -> Bool { true }

let checks: [String: () -> Bool] = [
    "Grows": { let all = [Grows(), Grows()]; return all.map { total($0) } == [6, 6] },
    "Shrinks": { Shrinks().a == 1 },
    "Swapped": { Swapped().a == 1 },
    "Retyped": { Retyped().a == 1 },
    "Opaque": { total(Opaque(), 10) == 11 },
    "Large": { Large().a == 1 },
    "Generic": { Generic(a: 1, b: 2).a == 1 },
    "Frozen": { Frozen().a == 1 },
    "Thawed": { Thawed().a == 1 },
    "Whole": { Whole().a == 1 },
    "Renamed": { Renamed().a == 1 },
    "Inserted": { if case .b = inserted() { true } else { false } },
    "Appended": { if case .b = appended() { true } else { false } },
    "FrozenInserted": { Kit.frozenInserted() == .b },
    "Payload": { if case .b(2) = payload() { true } else { false } },
    "Recoded": { if case .none = recoded() { true } else { false } },
    "HoldsResilient": { if case .some(let o) = holdsResilient() { total(o, 10) == 11 } else { false } },
    "Reordered": { Reordered().one() == 1 },
    "Extended": { Extended().one() == 1 },
    "Object": { Object().a == 1 },
    "Orphan": { let base: Base = Orphan(); return base.a == 1 },
    "Turned": { one(of: Turner()) == 1 },
    "Demanding": { use(demanding: Demander()) == 1 },
    "Defaulted": { use(defaulted: Defaulter()) == 1 },
    "Unmarked: Kit.Marked": { let all: [Any] = [Unmarked()]; return isMarked(Unmarked()) && all[0] is Marked },
    "first()": { first() == 1 },
    "removed()": { removed() == 1 },
    "RemovedType": { RemovedType().a == 1 },
    "retyped(_:)": { retyped(1) == 1 },
    "hidden()": { hidden() == 1 },
    "Plain.settable": { Plain().settable = 2; return true },
]

if CommandLine.arguments.count == 1 {
    print(checks.keys.sorted().joined(separator: "\n"))
} else {
    precondition(checks[CommandLine.arguments[1]]!())
}
