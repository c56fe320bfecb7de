// A library to preload, which counts through the runtime's own hooks, into the file that $COUNTS names.
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

extern void *(*_swift_allocObject)(void *, size_t, size_t);
extern void *(*_swift_retain)(void *), *(*_swift_tryRetain)(void *), *(*_swift_retain_n)(void *, uint32_t);
extern void *(*_swift_release)(void *), *(*_swift_release_n)(void *, uint32_t);
extern bool _swift_enableSwizzlingOfAllocationAndRefCountingFunctions_forInstrumentsOnly;

static struct { _Atomic int64_t allocations, bytes, retains, releases; } *counts;

#define HOOK(name, parameters, arguments, counting) \
	static void *(*original_##name) parameters; \
	static void *name parameters { counting; return original_##name arguments; }
#define INSTALL(name) original_##name = _swift_##name, _swift_##name = name

HOOK(allocObject, (void *type, size_t size, size_t mask), (type, size, mask), counts->allocations++; counts->bytes += size)
HOOK(retain, (void *object), (object), counts->retains++)
HOOK(tryRetain, (void *object), (object), counts->retains++)
HOOK(release, (void *object), (object), counts->releases++)
HOOK(retain_n, (void *object, uint32_t n), (object, n), counts->retains += n)
HOOK(release_n, (void *object, uint32_t n), (object, n), counts->releases += n)

// It is linked to start before any other library, so getenv does not work yet.
__attribute__((constructor)) static void install(int argc, char **argv, char **environment) {
	while (strncmp(*environment, "COUNTS=", 7) != 0)
		environment++;
	counts = mmap(0, sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED, open(*environment + 7, O_RDWR), 0);
	INSTALL(allocObject), INSTALL(retain), INSTALL(tryRetain), INSTALL(release), INSTALL(retain_n), INSTALL(release_n);
	_swift_enableSwizzlingOfAllocationAndRefCountingFunctions_forInstrumentsOnly = true;
}
