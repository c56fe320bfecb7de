// Prints what the runtime knows of types and values, as a line of JSON each.

struct Phantom<T> {}

@_silgen_name("swift_reflectionMirror_recursiveCount")
func fieldCount(_: Any.Type) -> Int

@_silgen_name("swift_reflectionMirror_recursiveChildOffset")
func fieldOffset(_: Any.Type, index: Int) -> Int

func describe<T: ~Copyable>(_ type: T.Type, isClass: Bool) {
  let metadata = unsafeBitCast(type, to: UnsafeRawPointer.self)
  let witnesses = metadata.load(fromByteOffset: -8, as: UnsafeRawPointer.self)
  let flags = witnesses.load(fromByteOffset: 80, as: UInt32.self)
  let any = unsafeBitCast(metadata, to: Any.Type.self)
  let isRecord = isClass || [0x200, 0x301].contains(metadata.load(as: Int.self))
  let offsets = isRecord ? (0..<fieldCount(any)).map { fieldOffset(any, index: $0) } : []
  print("""
    {"Size": \(MemoryLayout<T>.size), "Stride": \(MemoryLayout<T>.stride), "Alignment": \(MemoryLayout<T>.alignment), \
    "ExtraInhabitants": \(witnesses.load(fromByteOffset: 84, as: UInt32.self)), \
    "IsTrivial": \(flags & 1 << 16 == 0), "IsBitwiseTakable": \(flags & 1 << 20 == 0), "Offsets": \(offsets), \
    "InstanceSize": \(isClass ? metadata.load(fromByteOffset: 24, as: UInt32.self) : 0)}
    """)
}

func counts() -> [UInt] {
  [_getRetainCount(shared), _getUnownedRetainCount(shared), _getWeakRetainCount(shared)]
}

func emit<T: ~Copyable>(_ place: UnsafeMutablePointer<T>, raised: [UInt]) {
  let bytes = Array(UnsafeRawBufferPointer(start: UnsafeRawPointer(place), count: MemoryLayout<T>.size))
  print("{\"Bytes\": \(bytes), \"Raised\": \(raised), \"Shared\": \(unsafeBitCast(shared, to: UInt.self))}")
}

// Padding is filled with ones, which no decoding may depend on.
func allocate<T: ~Copyable>(_: T.Type) -> UnsafeMutablePointer<T> {
  let raw = UnsafeMutableRawPointer.allocate(byteCount: MemoryLayout<T>.stride, alignment: 16)
  raw.initializeMemory(as: UInt8.self, repeating: 0xff, count: MemoryLayout<T>.stride)
  return raw.bindMemory(to: T.self, capacity: 1)
}

// Also tells how far a copy raises the shared object's reference counts.
func show<T>(_ value: T) {
  let place = allocate(T.self), before = counts()
  place.initialize(to: value)
  emit(place, raised: zip(counts(), before).map(-))
}

func showNoncopyable<T: ~Copyable>(_ value: consuming T) {
  let place = allocate(T.self)
  place.initialize(to: value)
  emit(place, raised: [])
}

// The first weak reference gives the object its side table.
weak var firstWeak = shared
