// What runs in the target on each allocation, retain and release. shared.go has
// the other view of these structures.
//
// Each thread counts in entries of its own, with one unlocked add, which a signal
// cannot split. A thread that inherits a dead one's pointer carries on its entries.
// The index that finds them is wiped by fork, so a child makes its own.

#include "../../internal/unwind/walk.h"

enum {
	INDEX_BITS = 21,
	MAX_ENTRIES = 1 << (INDEX_BITS - 1), // So a search of the index always ends.
	MAX_QUESTIONS = 1 << 18,
	MAX_FRAMES = 1 << 24,
	MAX_DEPTH = 1024,
	ASKED_BITS = 16,
};

enum event { ALLOCATIONS, BYTES, RETAINS, RELEASES, EVENTS };
enum { MARK_LIBRARY = 1, MARK_HELPER = 2, MARK_ONLY = 4 };

// In place of metadata: that of a boxed value with BOXED set, or these.
enum { BOXED = 1, EMPTY_BOX = 2 };

// A key is a return address, or else has this bit, which keeps it from the fast path.
#define WALKED (1ull << 63)

// Multipliers for Fibonacci hashing.
#define GOLDEN 0x9e3779b97f4a7c15ull
#define GOLDEN_32 0x61c88647u

struct entry {
	uint64_t key, metadata, thread;
	uint64_t count[EVENTS];
	uint32_t type;  // The question about its metadata, from 1.
	uint32_t stack; // In frames: a depth, then return addresses. Set last.
};

enum { WRITING, OPEN, ANSWERED };
enum { ABOUT_TYPE, ABOUT_CODE };

// A question has bonnet look at an address while it is sure to be there.
struct question {
	uint32_t state, about;
	uint64_t address, process;
};

struct shared {
	struct entry lost; // What did not fit. Its offset, 0, is that of an empty index slot.
	uint64_t entries, frames, questions;
	uint64_t undecided; // Events under --only whose stack could not be walked to its end.
	uint32_t doorbell, heartbeat, deaf, gave_up;
	uint64_t cookie, padding;
	struct entry entry[MAX_ENTRIES];
	struct question question[MAX_QUESTIONS];
	uint64_t frame[MAX_FRAMES];
};

// bonnet fills this in before it copies the stub to the target.
struct settings {
	struct shared *shared;
	uint32_t *index; // Offsets in shared. Private, and wiped by fork.
	uint32_t *asked; // Recent questions. Private, and inherited.
	struct walk_table *table;
	uint32_t *owner; // Holds a thread id while the session lasts.
	uint64_t capacity, stacks, only;
	uint64_t unique_start, unique_size; // swift_makeBoxUnique
};

extern const struct settings settings __attribute__((visibility("hidden")));
_Static_assert(sizeof settings == 80, "the room below");
__asm__(".section .rodata; .balign 8; .globl settings; settings: .zero 80; .text");

enum { SYS_GETPID = 39, SYS_FUTEX = 202, SYS_CLOCK_GETTIME = 228 };
enum { FUTEX_WAKE = 1, FUTEX_WAIT_BITSET = 9, CLOCK_MONOTONIC = 1, INTERRUPTED = -4 };

static long system_call(long number, const void *a, long b, long c, const void *d) {
	register const void *r10 __asm__("r10") = d;
	register long every_waiter __asm__("r9") = -1;
	__asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(every_waiter) : "rcx", "r11", "memory");
	return number;
}

#define LOAD(word) __atomic_load_n(&(word), __ATOMIC_ACQUIRE)
#define STORE(word, value) __atomic_store_n(&(word), value, __ATOMIC_RELEASE)
#define TAKE(word, n) __atomic_fetch_add(&(word), n, __ATOMIC_SEQ_CST)

// await_answer gives up once bonnet has gone, or after two seconds with no sign of it.
static void await_answer(struct shared *s, struct question *q) {
	enum { SECOND = 1000000000, NAP = SECOND / 50, PATIENCE = 100, THREAD_ID = 0x3fffffff };
	for (uint32_t naps = 0; LOAD(q->state) == OPEN && !LOAD(s->deaf) && LOAD(*settings.owner) & THREAD_ID;) {
		uint32_t heartbeat = LOAD(s->heartbeat);
		// A deadline, as frequent signals would keep renewing a timeout.
		struct { long seconds, nanoseconds; } deadline = {0, 0};
		system_call(SYS_CLOCK_GETTIME, (void *)CLOCK_MONOTONIC, (long)&deadline, 0, 0);
		if ((deadline.nanoseconds += NAP) >= SECOND)
			deadline.seconds++, deadline.nanoseconds -= SECOND;
		while (system_call(SYS_FUTEX, &q->state, FUTEX_WAIT_BITSET, OPEN, &deadline) == INTERRUPTED) {}
		if ((naps = LOAD(s->heartbeat) == heartbeat ? naps + 1 : 0) == PATIENCE) {
			STORE(s->gave_up, 1);
			STORE(s->deaf, 1);
		}
	}
}

// ask returns the number of an answered question about an address, or 0 if there is no room for one.
static __attribute__((noinline)) uint32_t ask(uint32_t about, uint64_t address) {
	struct shared *s = settings.shared;
	uint32_t *recent = &settings.asked[address * GOLDEN >> (64 - ASKED_BITS)];
	uint64_t n = LOAD(*recent);
	if (n != 0 && s->question[n - 1].address == address && s->question[n - 1].about == about)
		return n;
	if ((n = TAKE(s->questions, 1)) >= MAX_QUESTIONS)
		return 0;
	struct question *q = &s->question[n];
	q->about = about;
	q->address = address;
	q->process = system_call(SYS_GETPID, 0, 0, 0, 0);
	STORE(q->state, OPEN);
	TAKE(s->doorbell, 1);
	system_call(SYS_FUTEX, &s->doorbell, FUTEX_WAKE, 1, 0);
	await_answer(s, q);
	STORE(*recent, n + 1);
	return n + 1;
}

// A module joins the table when a walk first comes to it, which covers dlopen.
WALK_INLINE void meet(struct walk *w) {
	if (__builtin_expect(w->rule == RULE_NO_MODULE, 0)) {
		ask(ABOUT_CODE, w->pc >> WALK_PAGE_BITS << WALK_PAGE_BITS);
		w->rule = walk_rule(w->table, w->pc);
	}
}

WALK_INLINE bool step(struct walk *w) {
	if (!walk_next(w))
		return false;
	meet(w);
	return true;
}

// keep_stack returns where it has put depth return addresses, or 0 if there is no room.
static uint32_t keep_stack(struct shared *s, struct walk w, uint64_t depth) {
	uint64_t start = TAKE(s->frames, depth + 1) + 1, n = 0;
	if (start + depth >= MAX_FRAMES)
		return 0;
	do
		s->frame[start + ++n] = w.pc;
	while (n < depth && walk_next(&w));
	s->frame[start] = n;
	return start;
}

static __attribute__((noinline)) struct entry *add_entry(uint32_t *slot, uint64_t key, uint64_t metadata, const struct walk *w, uint64_t depth) {
	struct shared *s = settings.shared;
	if (LOAD(s->entries) >= settings.capacity)
		return 0;
	uint32_t type = ask(ABOUT_TYPE, metadata), stack = keep_stack(s, *w, depth);
	uint64_t n = stack ? TAKE(s->entries, 1) : MAX_ENTRIES;
	if (n >= settings.capacity)
		return 0;
	struct entry *e = &s->entry[n];
	e->key = key;
	e->metadata = metadata;
	e->thread = walk_thread();
	e->type = type;
	STORE(e->stack, stack);
	// If another has taken the slot meanwhile, the entry is used once, and its twin later.
	uint32_t empty = 0;
	__atomic_compare_exchange_n(slot, &empty, (char *)e - (char *)s, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
	return e;
}

// find_entry starts where the fast path looks.
WALK_INLINE struct entry *find_entry(uint64_t key, uint64_t metadata, const struct walk *w, uint64_t depth) {
	uint64_t thread = walk_thread();
	for (uint64_t i = (uint32_t)(key + 8 * metadata + thread) * GOLDEN_32 >> (32 - INDEX_BITS);; i++) {
		uint32_t *slot = &settings.index[i % (1 << INDEX_BITS)], offset = LOAD(*slot);
		if (offset == 0)
			return add_entry(slot, key, metadata, w, depth);
		struct entry *e = (struct entry *)((char *)settings.shared + offset);
		if (e->key == key && e->metadata == metadata && e->thread == thread)
			return e;
	}
}

WALK_INLINE void add(struct entry *e, enum event event, uint64_t n) {
	if (e)
		__asm__("add %1, %0" : "+m"(e->count[event]) : "r"(n));
	else
		TAKE(settings.shared->lost.count[event], n);
}

WALK_INLINE bool passes_only(struct walk w) {
	while (!(rule_mark(w.rule) & MARK_ONLY))
		if (!step(&w)) {
			if (rule_base(w.rule) != BASE_OUTERMOST)
				TAKE(settings.shared->undecided, 1);
			return false;
		}
	return true;
}

// slowly is the slow path of entry.S. The amount is of bytes for an allocation, and rsp and rbp
// are as at the entry of the runtime's function.
void slowly(uint64_t metadata, uint64_t amount, enum event event, uint64_t rsp, uint64_t rbp) {
	struct walk w;
	walk_start(&w, settings.table, walk_thread(), rsp, rbp);
	meet(&w);
	if (settings.only && !passes_only(w))
		return;
	// swift_makeBoxUnique releases the old box, inline, just when it allocates a new one.
	bool replaces_box = event == ALLOCATIONS && w.pc - settings.unique_start < settings.unique_size;
	uint64_t key, depth = 1;
	if (event == ALLOCATIONS && settings.stacks) {
		struct walk rest = w;
		for (key = w.pc; depth < MAX_DEPTH && step(&rest); depth++)
			key = (key << 29 | key >> 35) * GOLDEN ^ rest.pc;
		key |= WALKED;
	} else {
		uint32_t passed = event == ALLOCATIONS ? MARK_LIBRARY | MARK_HELPER : MARK_HELPER;
		uint64_t first = w.pc;
		while (rule_mark(w.rule) & passed)
			if (!step(&w))
				w.pc = first, w.rule = 0;
		key = settings.only ? w.pc | WALKED : w.pc;
	}
	struct walk site = w;
	struct entry *e = find_entry(key, metadata, &site, depth);
	add(e, event == ALLOCATIONS ? BYTES : event, amount);
	if (event == ALLOCATIONS)
		add(e, ALLOCATIONS, 1);
	if (replaces_box)
		add(e, RELEASES, 1);
}
