// The stack walk that a stub runs inside the target. It takes no lock, calls no
// library and never faults, whatever the stack holds. table.go writes the table.
//
//     struct walk w;
//     walk_start(&w, table, walk_thread(), entry_rsp, entry_rbp);
//     do use(w.pc); while (walk_next(&w));
//     bool whole = rule_base(w.rule) == BASE_OUTERMOST;

#pragma once

#include <stdbool.h>
#include <stdint.h>

#define WALK_INLINE static inline __attribute__((always_inline))

enum {
	WALK_MODULES = 4096,
	WALK_CACHE_BITS = 16,
	WALK_STACKS = 1024,
	WALK_PAGE_BITS = 12,
	WALK_EXTENT_BITS = 20, // A known stack has fewer pages than this many bits count.
};

// A rule is 32 bits: base (2), mark (3), saved rbp (8, in words), size (19, in words).
enum { BASE_UNKNOWN, BASE_RSP, BASE_RBP, BASE_OUTERMOST };
enum { RBP_UNCHANGED = 0, RBP_LOST = 255 };

// RULE_NO_MODULE is the rule of an address that lies in no module of the table.
#define RULE_NO_MODULE 0xffffe000u

WALK_INLINE uint32_t rule_base(uint32_t rule) { return rule & 3; }
WALK_INLINE uint32_t rule_mark(uint32_t rule) { return rule >> 2 & 7; }
WALK_INLINE uint64_t rule_saved_rbp(uint32_t rule) { return rule >> 5 & 255; }
WALK_INLINE uint64_t rule_size(uint32_t rule) { return rule >> 13; }

// A row holds from its offset in the module up to the next row's.
struct walk_row { uint32_t offset, rule; };
struct walk_module { uint64_t start, size, first_row, rows; };

struct walk_table {
	uint64_t modules, main_top;
	struct walk_module module[WALK_MODULES];
	// Each of these words is written whole, and says whose it is, so threads share them freely.
	uint64_t readable[WALK_STACKS];       // A stack's top page, and how many below it can be read.
	uint64_t hole[WALK_STACKS];           // An unreadable page below that top.
	uint64_t cache[1 << WALK_CACHE_BITS]; // The high bits of a return address, and its rule.
	struct walk_row row[];
};

struct walk {
	struct walk_table *table;
	uint64_t pc, rsp, rbp; // pc is a return address, and the others are as on returning to it.
	uint32_t rule;         // That of pc.
	uint64_t low, high;    // Known to be readable.
};

// walk_can_read has the kernel try the address: rt_sigprocmask reads its set before
// it refuses an invalid operation, and so changes nothing.
WALK_INLINE bool walk_can_read(uint64_t address) {
	enum { SYS_RT_SIGPROCMASK = 14, INVALID_ARGUMENT = -22 };
	register long set_size __asm__("r10") = 8;
	long result = SYS_RT_SIGPROCMASK;
	__asm__ volatile("syscall" : "+a"(result) : "D"(-1L), "S"(address), "d"(0L), "r"(set_size) : "rcx", "r11");
	return result == INVALID_ARGUMENT && address != 0;
}

static __attribute__((noinline)) uint32_t walk_search(struct walk_table *t, uint64_t pc) {
	for (uint64_t i = __atomic_load_n(&t->modules, __ATOMIC_ACQUIRE); i-- > 0;) {
		const struct walk_module *m = &t->module[i];
		uint64_t offset = pc - 1 - m->start; // The call itself, which may end its function.
		if (offset >= m->size)
			continue;
		const struct walk_row *row = &t->row[m->first_row];
		for (uint64_t n = m->rows; n > 1; n -= n / 2)
			if (row[n / 2].offset <= offset)
				row += n / 2;
		uint64_t entry = pc >> WALK_CACHE_BITS << 32 | row->rule;
		__atomic_store_n(&t->cache[pc % (1 << WALK_CACHE_BITS)], entry, __ATOMIC_RELAXED);
		return row->rule;
	}
	return RULE_NO_MODULE;
}

// walk_rule returns the rule of a return address.
WALK_INLINE uint32_t walk_rule(struct walk_table *t, uint64_t pc) {
	uint64_t entry = __atomic_load_n(&t->cache[pc % (1 << WALK_CACHE_BITS)], __ATOMIC_RELAXED);
	return __builtin_expect(entry >> 32 == pc >> WALK_CACHE_BITS, 1) ? (uint32_t)entry : walk_search(t, pc);
}

// walk_extend reports whether every page from page up to top can be read, and remembers.
static __attribute__((noinline)) bool walk_extend(struct walk_table *t, uint64_t slot, uint64_t page, uint64_t top) {
	uint64_t known = __atomic_load_n(&t->readable[slot], __ATOMIC_RELAXED);
	uint64_t hole = __atomic_load_n(&t->hole[slot], __ATOMIC_RELAXED);
	if (top - page >= 1 << WALK_EXTENT_BITS || (page < hole && hole <= top))
		return false;
	uint64_t end = known >> WALK_EXTENT_BITS == top ? top - known % (1 << WALK_EXTENT_BITS) : top + 1;
	for (uint64_t p = page; p < end; p++)
		if (!walk_can_read(p << WALK_PAGE_BITS)) {
			__atomic_store_n(&t->hole[slot], p, __ATOMIC_RELAXED);
			return false;
		}
	__atomic_store_n(&t->readable[slot], top << WALK_EXTENT_BITS | (top - page), __ATOMIC_RELAXED);
	return true;
}

// walk_thread returns the thread pointer, which no two living threads share.
WALK_INLINE uint64_t walk_thread(void) {
	uint64_t thread;
	__asm__("mov %%fs:0, %0" : "=r"(thread));
	return thread;
}

// walk_start begins at the caller of a function, given rsp and rbp at its entry.
//
// A thread's stack ends at its thread pointer, and the first thread's at main_top.
// On any other, such as a signal's or a coroutine's, each page is tried as it is met.
WALK_INLINE void walk_start(struct walk *w, struct walk_table *t, uint64_t thread, uint64_t rsp, uint64_t rbp) {
	uint64_t page = rsp >> WALK_PAGE_BITS;
	uint64_t top = (rsp < thread ? thread : t->main_top - 1) >> WALK_PAGE_BITS;
	uint64_t slot = (uint32_t)top * 0x9e3779b1u >> 22;
	uint64_t known = __atomic_load_n(&t->readable[slot], __ATOMIC_RELAXED);
	bool own = known >> WALK_EXTENT_BITS == top && top - page <= known % (1 << WALK_EXTENT_BITS);
	if (__builtin_expect(!own, 0) && !walk_extend(t, slot, page, top))
		top = page;
	w->table = t;
	w->low = page << WALK_PAGE_BITS;
	w->high = (top + 1) << WALK_PAGE_BITS;
	w->pc = *(const uint64_t *)rsp;
	w->rsp = rsp + 8;
	w->rbp = rbp;
	w->rule = walk_rule(t, w->pc);
}

WALK_INLINE bool walk_read(struct walk *w, uint64_t address, uint64_t *word) {
	if (__builtin_expect(address - w->low >= w->high - w->low, 0)) {
		if (!walk_can_read(address))
			return false;
		w->low = address >> WALK_PAGE_BITS << WALK_PAGE_BITS;
		w->high = w->low + (1 << WALK_PAGE_BITS);
	}
	*word = *(const volatile uint64_t *)address;
	return true;
}

// walk_next moves to the caller, or reports that there is none to be found.
// Each step goes up the stack, so every walk ends.
WALK_INLINE bool walk_next(struct walk *w) {
	uint32_t base = rule_base(w->rule);
	if (base != BASE_RSP && base != BASE_RBP)
		return false;
	// Swift flags an async frame in bit 60 of the rbp that it saves.
	uint64_t rsp = (base == BASE_RSP ? w->rsp : w->rbp & ~(1ull << 60)) + 8 * rule_size(w->rule), pc;
	if (rsp <= w->rsp || rsp % 8 != 0 || !walk_read(w, rsp - 8, &pc) || pc == 0)
		return false;
	uint64_t saved = rule_saved_rbp(w->rule);
	if (saved == RBP_LOST || (saved != RBP_UNCHANGED && !walk_read(w, rsp - 8 * saved, &w->rbp)))
		w->rbp = 0;
	w->pc = pc;
	w->rsp = rsp;
	w->rule = walk_rule(w->table, pc);
	return true;
}
