// Functions whose first bytes are awkward to move. Each line of input is answered with their results.
#include <stdio.h>

#define FUNCTION(name, body) \
	long name(long); \
	__asm__(".intel_syntax noprefix; .text; .balign 16, 0xcc; .globl " #name "; .type " #name ", @function\n" \
		#name ": " body "\n.size " #name ", . - " #name "; .balign 16, 0xcc; .att_syntax");

long cell = 40;
long plain(long x) { return x + 100; }
long (*pointer)(long) = plain;

FUNCTION(moved_load, "mov rax, [rip + cell]; add rax, rdi; ret")
FUNCTION(moved_immediate8, "cmp qword ptr [rip + cell], 40; sete al; movzx eax, al; ret")
FUNCTION(moved_immediate32, "imul rax, [rip + cell], 0x12345; ret")
FUNCTION(moved_vector, "movq xmm0, qword ptr [rip + cell]; movq rax, xmm0; ret")
FUNCTION(moved_short_branch, "test edi, edi; jz 1f; mov eax, 7; ret; 1: mov eax, 9; ret")
FUNCTION(moved_long_branch, "test edi, edi; jz 1f; mov eax, 7; ret; .skip 200, 0xcc; 1: mov eax, 9; ret")
FUNCTION(moved_jrcxz, "mov ecx, edi; jrcxz 1f; mov eax, 7; ret; 1: mov eax, 9; ret")
FUNCTION(moved_call, "push rax; call plain; pop rcx; inc rax; ret")
FUNCTION(moved_indirect_call, "push rax; call [rip + pointer]; pop rcx; inc rax; ret")
FUNCTION(moved_jump, "inc edi; jmp plain")
FUNCTION(moved_tiny, "mov eax, edi; ret")
FUNCTION(moved_loop, "xor eax, eax; 1: add eax, 3; dec edi; jns 1b; ret")

FUNCTION(refused_return, "call rdi; nop; nop; nop; ret")
FUNCTION(refused_stack_call, "push rdi; push rdi; call [rsp]; pop rdi; pop rdi; ret")
FUNCTION(refused_entered, "xor eax, eax; .Linside: add rax, rdi; ret")
FUNCTION(enters, ".skip 200, 0x90; jmp .Linside")
FUNCTION(refused_label, "xor eax, eax; .globl label; .type label, @function; label: add rax, rdi; ret")
FUNCTION(refused_after_return, "ret; mov eax, 1; ret")

int main(void) {
	long (*functions[])(long) = {
		moved_load, moved_immediate8, moved_immediate32, moved_vector, moved_short_branch, moved_long_branch,
		moved_jrcxz, moved_call, moved_indirect_call, moved_jump, moved_tiny, moved_loop,
	};
	do {
		for (unsigned i = 0; i < sizeof functions / sizeof *functions; i++)
			printf("%ld %ld\n", functions[i](0), functions[i](5));
		puts("ready");
		fflush(stdout);
	} while (getchar() != EOF);
}
