// The fast paths. Each is copied in front of a function of the runtime, and runs on
// into it. It changes only registers that any C function may, and no argument.
// With the metadata in r11 and the amount in r9, it tries the first slot that
// find_entry in count.c would, and leaves all else to slowly.

// Placeholders for addresses, which points.go fills in.
#define INDEX 0x1111111111111111
#define SHARED 0x2222222222222222
#define SLOWLY 0x3333333333333333
#define BRIDGED 0x4444444444444444

// From count.c.
#define INDEX_BITS 21
#define GOLDEN_32 0x61c88647
#define KEY 0
#define METADATA 8
#define THREAD 16
#define COUNT 24
#define ALLOCATIONS 0
#define BYTES 1
#define RETAINS 2
#define RELEASES 3
#define BOXED 1
#define EMPTY_BOX 2

// From Swift's ABI: a type's value witnesses lie a word before its metadata.
#define WITNESS_SIZE 0x40
#define WITNESS_ALIGNMENT_MASK 0x50
#define OBJECT_HEADER 16

	.macro slow event
	push %rdi
	push %rsi
	push %rdx
	mov %r11, %rdi
	mov %r9, %rsi
	mov $\event, %edx
	lea 24(%rsp), %rcx
	mov %rbp, %r8
	movabs $SLOWLY, %rax
	call *%rax
	pop %rdx
	pop %rsi
	pop %rdi
	.endm

	.macro count event
	.if \event == RETAINS
	// Strings are retained through swift_bridgeObjectRetain, so its frame is passed here.
	movabs $BRIDGED, %rax
	lea 8(%rbp), %r10
	cmp %rax, (%rsp)
	cmovne %rsp, %r10
	mov (%r10), %r10
	.else
	mov (%rsp), %r10
	.endif
	mov %fs:0, %r8
	lea (%r10,%r11,8), %eax
	add %r8d, %eax
	imul $GOLDEN_32, %eax, %eax
	shr $32 - INDEX_BITS, %eax
	movabs $INDEX, %rcx
	mov (%rcx,%rax,4), %eax
	movabs $SHARED, %rcx
	add %rcx, %rax
	cmp KEY(%rax), %r10
	jne 4f
	cmp THREAD(%rax), %r8
	jne 4f
	cmp METADATA(%rax), %r11
	je 2f
4:	slow \event
	jmp 3f
2:	.if \event == ALLOCATIONS
	incq COUNT + 8 * ALLOCATIONS(%rax)
	add %r9, COUNT + 8 * BYTES(%rax)
	.else
	add %r9, COUNT + 8 * \event(%rax)
	.endif
3:
	.endm

	// To the runtime, a reference that is not above zero is no object. Its metadata counts as 0.
	.macro reference name, event, amount
	.globl \name, \name\()_end
\name:	mov \amount, %r9d
	xor %r11d, %r11d
	test %rdi, %rdi
	jle 1f
	mov (%rdi), %r11
1:	count \event
\name\()_end:
	.endm

	reference retain, RETAINS, $1
	reference retain_n, RETAINS, %esi
	reference release, RELEASES, $1
	reference release_n, RELEASES, %esi

	.globl object, object_end, box, box_end, empty_box, empty_box_end

object:	mov %rdi, %r11
	mov %rsi, %r9
	count ALLOCATIONS
object_end:

box:	mov -8(%rdi), %rax
	movzbl WITNESS_ALIGNMENT_MASK(%rax), %ecx
	lea OBJECT_HEADER(%rcx), %r9
	not %rcx
	and %rcx, %r9
	add WITNESS_SIZE(%rax), %r9
	lea BOXED(%rdi), %r11
	slow ALLOCATIONS
box_end:

empty_box:
	mov $EMPTY_BOX, %r11d
	mov $1, %r9d
	count RETAINS
empty_box_end:
