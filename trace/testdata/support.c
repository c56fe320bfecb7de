// What counted.swift cannot say in Swift, or the optimiser would remove.
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

void *swift_retain(void *);
void swift_release(void *);

void retainAndRelease(void *object, int times) {
	for (int i = 0; i < times; i++)
		swift_release(swift_retain(object));
}

int forkProcess(void) { return fork(); }

// lying calls work on another stack, with an rbp from which it claims its caller is found.
void lying(void (*work)(void), void *stack, uint64_t rbp);
__asm__(".text\nlying: .cfi_startproc\n"
        "push %rbp; push %rbx; mov %rsp, %rbx; mov %rsi, %rsp; mov %rdx, %rbp\n"
        ".cfi_def_cfa %rbp, 16; .cfi_offset %rbp, -16\n"
        "call *%rdi\n"
        "mov %rbx, %rsp; pop %rbx; pop %rbp; ret\n.cfi_endproc");

// onBadStacks calls work 100 times, under frames that lead to a guard page, to nowhere, or to noise.
void onBadStacks(void (*work)(void)) {
	enum { SIZE = 1 << 20, PAGE = 4096 };
	char *stack = mmap(0, SIZE + PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	mprotect(stack + SIZE, PAGE, PROT_NONE);
	uint64_t *noise = (uint64_t *)(stack + SIZE - PAGE), seed = 1;
	for (int i = 0; i < PAGE / 8; i++) {
		seed = seed * 6364136223846793005 + 1442695040888963407;
		uint64_t choices[] = {seed, (uint64_t)work + (seed >> 56), (uint64_t)&noise[seed >> 54], (uint64_t)lying + 13};
		noise[i] = choices[seed >> 40 & 3];
	}
	uint64_t ends[] = {0, -16, 1ull << 47, (uint64_t)stack + SIZE - 8, (uint64_t)stack + SIZE - 12};
	for (int i = 0; i < 100; i++)
		lying(work, noise, i < 5 ? ends[i] : (uint64_t)&noise[5 * i]);
}
