// What a borrowed thread runs. It needs nothing more from bonnet: it makes one
// system call or function call, and restores itself from the frame at rsp, which
// frameOf in thread.go lays out.

#define FRAME_MASK 0
#define FRAME_RAX 88
#define FRAME_RIP 128

#define SIG_IGN 1
#define EINTR 4

	.globl syscall, restore, end_of_syscall, call

syscall:
	syscall
restore:
	mov $14, %eax			// rt_sigprocmask(SIG_SETMASK, rsp, NULL, 8)
	mov $2, %edi
	mov %rsp, %rsi
	xor %edx, %edx
	mov $8, %r10d
	syscall
	pop %rax
	.irp register, r15, r14, r13, r12, rbp, rbx, r11, r10, r9, r8, rax, rcx, rdx, rsi, rdi
	pop %\register
	.endr
	iretq				// rip, the flags and rsp in one step.
end_of_syscall:

// Calls r12 with the arguments in place, and keeps the vector and x87 state.
call:
	mov %rsp, %rbp
	mov %rdx, %r13
	mov %rcx, %r14
	mov $0xd, %eax			// ebx = the size of an XSAVE area.
	xor %ecx, %ecx
	cpuid
	sub %rbx, %rsp
	and $-64, %rsp
	xor %edx, %edx
	.irp word, 0, 1, 2, 3, 4, 5, 6, 7
	mov %rdx, 512+8*\word(%rsp)	// XRSTOR wants a clean header.
	.endr
	mov $0xff, %eax			// x87, SSE, AVX and AVX-512.
	xsave64 (%rsp)
	fninit
	mov %r13, %rdx
	mov %r14, %rcx
	xor %eax, %eax
	call *%r12
	mov $0xff, %eax
	xor %edx, %edx
	xrstor64 (%rsp)

// A signal that came meanwhile is about to be handled. The system call that the thread
// was taken from must then fail, unless the handler has one of the flags in r15.
	lea -32(%rbp), %rsp		// A sigaction: its handler, and then its flags.
	mov $127, %eax			// rt_sigpending(rsp, 8)
	mov %rsp, %rdi
	mov $8, %esi
	syscall
	mov FRAME_MASK(%rbp), %rbx
	not %rbx
	and (%rsp), %rbx
next_signal:
	bsf %rbx, %rdi
	jz done
	btr %rdi, %rbx
	mov $13, %eax			// rt_sigaction(rdi + 1, NULL, rsp, 8)
	inc %edi
	xor %esi, %esi
	mov %rsp, %rdx
	mov $8, %r10d
	syscall
	cmpq $SIG_IGN, (%rsp)
	jbe next_signal
	test %r15, 8(%rsp)
	jnz next_signal
	movq $-EINTR, FRAME_RAX(%rbp)
	addq $2, FRAME_RIP(%rbp)	// Past its syscall instruction.
done:
	mov %rbp, %rsp
	jmp restore
