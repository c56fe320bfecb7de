// The gate holds a thread until bonnet has patched the libraries that were just
// loaded. It lets the thread through if bonnet has gone, however that happened.
// It is copied in front of a function, and runs on into it.

// The fields of gateState, in gate.go.
#define OWNER 0
#define ARRIVALS 4
#define OPENED 8
#define PID 12

#define FUTEX_TID_MASK 0x3fffffff

	.globl state_pointer, loader_state

	.irp register, rax, rcx, rdx, rsi, rdi, r8, r10, r11
	push %\register
	.endr
	push $20000000			// A timespec of 20 ms.
	push $0
	mov loader_state(%rip), %rax	// Wait only if r_debug.r_state is RT_CONSISTENT.
	test %rax, %rax
	jz 1f
	cmpl $0, (%rax)
	jne pass
1:	mov state_pointer(%rip), %r8
	mov $39, %eax			// getpid: a fork is not watched.
	syscall
	cmp PID(%r8), %eax
	jne pass
	mov ARRIVALS(%r8), %eax		// A thread that bonnet borrowed at the gate passes.
	cmp OPENED(%r8), %eax
	jne pass
	lock incl ARRIVALS(%r8)
	mov $202, %eax			// futex(ARRIVALS, FUTEX_WAKE, 1)
	lea ARRIVALS(%r8), %rdi
	mov $1, %esi
	mov $1, %edx
	syscall
wait:
	testl $FUTEX_TID_MASK, OWNER(%r8)
	jz pass
	mov OPENED(%r8), %edx
	cmp ARRIVALS(%r8), %edx
	je pass
	mov $202, %eax			// futex(OPENED, FUTEX_WAIT, edx, the timespec)
	lea OPENED(%r8), %rdi
	xor %esi, %esi
	mov %rsp, %r10
	syscall
	jmp wait

state_pointer:	.quad 0
loader_state:	.quad 0

pass:
	add $16, %rsp
	.irp register, r11, r10, r8, rdi, rsi, rdx, rcx, rax
	pop %\register
	.endr
