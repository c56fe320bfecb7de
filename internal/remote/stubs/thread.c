// Makes a list of calls on a new thread. The records are those of run.go, in memory
// that is shared with bonnet, which only watches: the thread ends by itself.

typedef unsigned long word;

struct frame {
  word function, integer[6], floats[8], context, rax, stack, stack_words;
  word returned[4], error; // floats holds results too.
  char *text;              // If set, it gets the C string that the call returns.
};

struct job {
  int (*pthread_create)(word *, void *, void *(*)(void *), void *);
  int (*pthread_detach)(word);
  int *(*errno_location)(void);
  struct frame *frames;
  word count, thread_id, failure, done;
};

enum { text_size = 1024, sys_gettid = 186 };

// invoke serves C's convention and Swift's, which also uses rax, r12 and r13.
__attribute__((naked)) static void invoke(struct frame *f) {
  __asm__(
      "push %rbp; mov %rsp, %rbp; push %rbx; push %r12; push %r13\n"
      "mov %rdi, %rbx\n"
      "mov 144(%rbx), %rcx; mov 136(%rbx), %rsi\n" // The arguments on the stack.
      "shl $3, %rcx; sub %rcx, %rsp; and $-16, %rsp; mov %rsp, %rdi; rep movsb\n"
      "mov 8(%rbx), %rdi; mov 16(%rbx), %rsi; mov 24(%rbx), %rdx\n"
      "mov 32(%rbx), %rcx; mov 40(%rbx), %r8; mov 48(%rbx), %r9\n"
      ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n movq 56+8*\\n(%rbx), %xmm\\n\n .endr\n"
      "mov 120(%rbx), %r13; mov 128(%rbx), %rax; xor %r12d, %r12d\n"
      "call *(%rbx)\n"
      "mov %rax, 152(%rbx); mov %rdx, 160(%rbx); mov %rcx, 168(%rbx); mov %r8, 176(%rbx)\n"
      "mov %r12, 184(%rbx)\n"
      ".irp n, 0, 1, 2, 3\n movq %xmm\\n, 56+8*\\n(%rbx)\n .endr\n"
      "lea -24(%rbp), %rsp; pop %r13; pop %r12; pop %rbx; pop %rbp; ret");
}

static void *run(void *argument) {
  struct job *job = argument;
  word id = sys_gettid;
  __asm__ volatile("syscall" : "+a"(id) : : "rcx", "r11");
  job->thread_id = id;
  for (struct frame *f = job->frames; f < job->frames + job->count; f++) {
    invoke(f);
    const char *text = (const char *)f->returned[0];
    for (int i = 0; f->text && text && text[i] && i < text_size - 1; i++)
      f->text[i] = text[i];
  }
  __atomic_store_n(&job->done, 1, __ATOMIC_RELEASE);
  return 0;
}

// start runs on a borrowed thread. The new one inherits its blocked signals, and so
// takes none that are meant for the program.
__attribute__((visibility("hidden"))) void start(struct job *job) {
  int *error = job->errno_location(), saved = *error;
  word thread, failure = job->pthread_create(&thread, 0, run, job);
  if (failure) {
    job->failure = failure;
    __atomic_store_n(&job->done, 1, __ATOMIC_RELEASE);
  } else {
    job->pthread_detach(thread);
  }
  *error = saved;
}
