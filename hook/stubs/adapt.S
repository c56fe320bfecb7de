// Calls a function that wants its self or its context elsewhere than its caller put it.
// The adaptRecord of stubs.go follows the code, and after it the moves, each of which
// copies some bytes at r13 to a saved register. One of size 0 ends them.

	.macro registers, direction
	.set at, 0
	.irp register, rdi, rsi, rdx, rcx, r8, r9, xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7, r13
	.ifc \direction, save
	movq %\register, at(%rsp)
	.else
	movq at(%rsp), %\register
	.endif
	.set at, at + 8
	.endr
	.endm

	push %r13
	sub $128, %rsp
	registers save
	mov context(%rip), %r10
	test %r10, %r10
	jz 1f
	mov %r10, 112(%rsp)
1:	lea moves(%rip), %r10
2:	mov (%r10), %rcx		// The size,
	jrcxz 3f
	mov 8(%r10), %rsi		// the offset from r13,
	add %r13, %rsi
	mov 16(%r10), %rdi		// and the register's number.
	lea (%rsp, %rdi, 8), %rdi
	rep movsb
	add $24, %r10
	jmp 2b
3:	registers load
	call *function(%rip)
	add $128, %rsp
	pop %r13
	ret

function:
	context = function + 8
	moves = context + 8
