// What runs at a breakpoint. shared.go reads the same records.
#include "../../internal/unwind/walk.h"

enum { STACKS = 1 << 15, FRAMES = 64, PROBES = 64, CALLS = 5, STACK_WORDS = 8, TEXTS = 4, TEXT_BYTES = 128 };

// The words of a call, in the order in which on_hit pushes them.
struct registers { uint64_t integer[6], floating[8], context, scratch[2]; };

struct call {
	uint64_t whole;
	struct registers registers;
	uint64_t stack[STACK_WORDS];
	unsigned char text[TEXTS][TEXT_BYTES];
};

// The hashes lie apart, so that the report touches no page of a stack that was never seen.
struct stack { uint64_t hits, point, depth, frame[FRAMES]; };
struct stacks { uint64_t hash[STACKS]; struct stack stack[STACKS]; };

struct point {
	uint64_t hits, handler, taken, lost;
	struct walk_table *table; // Null unless stacks are wanted.
	struct stacks *stacks;
	struct call *calls; // Null unless arguments are.
	uint64_t texts;     // A byte for each String: 1 more than the register of its first word.
	uint64_t has_thread;
};

// The start of each stub. The point's address replaces the zero, and without a handler the call is left out.
// It spares the flags and the red zone, as a label or a function's cold part is reached with them live.
__asm__(".globl start, point, call_handler, leave, end, on_hit\n"
	"start: lea -128(%rsp), %rsp\n"
	"	pushf\n"
	"	push %rax\n"
	"	movabs $0, %rax\n"
	"point: lock incq (%rax)\n"
	"call_handler: call *8(%rax)\n"
	"leave: pop %rax\n"
	"	popf\n"
	"	lea 128(%rsp), %rsp\n"
	"end:\n"
	// The C below uses no vector register, so those are only read.
	"on_hit: push %rbp\n"
	"	mov %rsp, %rbp\n"
	"	push %r11; push %r10; push %r13\n"
	"	sub $64, %rsp\n"
	"	.irp n, 0, 1, 2, 3, 4, 5, 6, 7\n movq %xmm\\n, 8*\\n(%rsp)\n .endr\n"
	"	push %r9; push %r8; push %rcx; push %rdx; push %rsi; push %rdi\n"
	"	mov %rax, %rdi\n"
	"	mov %rsp, %rsi\n"
	"	lea 32+128(%rbp), %rdx\n"
	"	mov (%rbp), %rcx\n"
	"	and $-16, %rsp\n"
	"	call record\n"
	"	lea -136(%rbp), %rsp\n"
	"	pop %rdi; pop %rsi; pop %rdx; pop %rcx; pop %r8; pop %r9\n"
	"	mov -16(%rbp), %r10\n"
	"	mov -8(%rbp), %r11\n"
	"	leave\n"
	"	ret\n");

// copy_text keeps the start of a String's text, which may be gone by the time of the report.
static void copy_text(unsigned char *to, uint64_t count_and_flags, uint64_t object) {
	const uint64_t small = 1ull << 61, tail_allocated = 1ull << 60, header = 32;
	uint64_t count = count_and_flags << 16 >> 16, text = (object << 4 >> 4) + header;
	if (count > TEXT_BYTES)
		count = TEXT_BYTES;
	if (object & small || !(count_and_flags & tail_allocated) || count == 0)
		return;
	if (walk_can_read(text & ~7ull) && walk_can_read((text + count - 1) & ~7ull))
		for (uint64_t i = 0; i < count; i++)
			to[i] = ((const volatile unsigned char *)text)[i];
}

static void keep_call(struct point *p, const struct registers *r, uint64_t rsp) {
	if (__atomic_load_n(&p->taken, __ATOMIC_RELAXED) >= CALLS)
		return;
	uint64_t n = __atomic_fetch_add(&p->taken, 1, __ATOMIC_RELAXED);
	if (n >= CALLS)
		return;
	struct call *c = &p->calls[n];
	for (unsigned i = 0; i < sizeof *r / 8; i++)
		((volatile uint64_t *)&c->registers)[i] = ((const uint64_t *)r)[i];
	for (unsigned i = 0; i < STACK_WORDS && walk_can_read(rsp + 8 + 8 * i); i++)
		c->stack[i] = *(const volatile uint64_t *)(rsp + 8 + 8 * i);
	for (unsigned i = 0; i < TEXTS; i++) {
		unsigned first = (p->texts >> 8 * i & 255) - 1;
		if (first < 5)
			copy_text(c->text[i], r->integer[first], r->integer[first + 1]);
	}
	__atomic_store_n(&c->whole, 1, __ATOMIC_RELEASE);
}

// thread_of returns 0 while a static program starts up, when to read through fs would fault.
static uint64_t thread_of(struct point *p) {
	enum { SYS_ARCH_PRCTL = 158, GET_FS = 0x1003 };
	if (__atomic_load_n(&p->has_thread, __ATOMIC_RELAXED))
		return walk_thread();
	uint64_t base = 0, number = SYS_ARCH_PRCTL;
	__asm__ volatile("syscall" : "+a"(number) : "D"(GET_FS), "S"(&base) : "rcx", "r11", "memory");
	if (base)
		__atomic_store_n(&p->has_thread, 1, __ATOMIC_RELAXED);
	return base;
}

// count_stack tells stacks apart by a 64-bit hash, so that no thread ever waits for another.
static void count_stack(struct point *p, uint64_t rsp, uint64_t rbp) {
	uint64_t frame[FRAMES], depth = 0, hash = (uint64_t)p;
	struct walk w;
	walk_start(&w, p->table, thread_of(p), rsp, rbp);
	do {
		frame[depth++] = w.pc;
		hash = (hash ^ hash >> 29 ^ w.pc) * 0x9e3779b97f4a7c15ull;
	} while (depth < FRAMES && walk_next(&w));
	hash |= 1;
	for (uint64_t probe = 0; probe < PROBES; probe++) {
		uint64_t slot = ((hash >> 32) + probe) % STACKS, *owner = &p->stacks->hash[slot];
		struct stack *s = &p->stacks->stack[slot];
		uint64_t found = __atomic_load_n(owner, __ATOMIC_RELAXED);
		if (found == 0 && __atomic_compare_exchange_n(owner, &found, hash, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
			for (uint64_t i = 0; i < depth; i++)
				((volatile uint64_t *)s->frame)[i] = frame[i];
			s->point = (uint64_t)p;
			__atomic_store_n(&s->depth, depth, __ATOMIC_RELEASE);
			found = hash;
		}
		if (found == hash) {
			__atomic_fetch_add(&s->hits, 1, __ATOMIC_RELAXED);
			return;
		}
	}
	__atomic_fetch_add(&p->lost, 1, __ATOMIC_RELAXED);
}

static __attribute__((used)) void record(struct point *p, const struct registers *r, uint64_t rsp, uint64_t rbp) {
	if (p->calls)
		keep_call(p, r, rsp);
	if (p->table)
		count_stack(p, rsp, rbp);
}
