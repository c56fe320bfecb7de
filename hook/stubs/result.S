// Stands in for a function, and returns a constant. The resultRecord of stubs.go
// follows the code, and after it the objects to retain.

	push %rbx
	push %rax			// Where an indirect result goes.
	push %rax			// This aligns the stack.
	xor %ebx, %ebx
1:	cmp objects(%rip), %rbx
	je 2f
	lea list(%rip), %rax
	mov (%rax, %rbx, 8), %rdi
	call *retain(%rip)
	inc %rbx
	jmp 1b
2:	pop %rdi
	pop %rdi
	pop %rbx
	mov source(%rip), %rsi
	mov size(%rip), %rcx
	rep movsb
	mov returned(%rip), %rax
	mov returned+8(%rip), %rdx
	mov returned+16(%rip), %rcx
	mov returned+24(%rip), %r8
	.irp n, 0, 1, 2, 3
	movq floats+8*\n(%rip), %xmm\n
	.endr
	ret

returned:
	floats = returned + 32
	source = floats + 32
	size = source + 8
	retain = size + 8
	objects = retain + 8
	list = objects + 8
