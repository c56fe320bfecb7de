// A program to be read. It prints the addresses of what it plants, then obeys its input.
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

const char constant[] = "a constant";
const char *const relocated = constant;
char global[32] = "as linked";
_Thread_local char local[32];

// The counters are far apart, and differ by at most one at any moment.
volatile long *counters;
enum { far = 1 << 20 };
atomic_long sent, received;
atomic_int quiet, idling;

static void *count(void *unused) {
	while (!quiet) {
		counters[0]++;
		counters[far]++;
	}
	return 0;
}

static void *nothing(void *unused) { return 0; }
static void receive(int signal) { received++; }

// churn starts and ends threads, and sends itself signals that queue.
static void *churn(void *unused) {
	while (!quiet) {
		pthread_t thread;
		pthread_create(&thread, 0, nothing, 0);
		for (int i = 0; i < 20; i++) sent += pthread_kill(pthread_self(), SIGRTMIN) == 0;
		pthread_join(thread, 0);
	}
	return 0;
}

static void *idle(void *unused) {
	for (idling = 1;;) pause();
}

int main(int argc, char **argv) {
	strcpy(global, "a global");
	strcpy(local, "a local");
	char stack[32] = "a stack";
	size_t size = argc > 1 ? atol(argv[1]) : 1 << 20;
	char *sparse = mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	madvise(sparse, size, MADV_NOHUGEPAGE);
	strcpy(sparse + size - 32, "a sparse page");
	char *sealed = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	strcpy(sealed, "a sealed page");
	mprotect(sealed, 4096, PROT_READ);
	char *shared = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	strcpy(shared, "a shared page");
	enum { install_guard = 102 }; // As glibc does for stacks, since Linux 6.13.
	if (argc > 1) madvise(sparse + size - 65536, 4096, install_guard);
	counters = calloc(far + 1, sizeof(long));
	printf("constant %p\nglobal %p\nlocal %p\nstack %p\nblock %p\n", constant, global, local, stack, strdup("a block"));
	printf("sparse page %p\nsealed page %p\nshared page %p\n", sparse + size - 32, sealed, shared);
	printf("relocated %p\nuntouched %p\ncounters %p\nputs %p\n", &relocated, sparse + size / 2, counters, puts);

	pthread_t idler, counter, churner;
	pthread_create(&idler, 0, idle, 0);
	pthread_setname_np(idler, "idler");
	while (!idling) sched_yield();
	signal(SIGRTMIN, receive);
	for (char line[32]; puts("ready"), fflush(stdout), fgets(line, sizeof line, stdin);) {
		if (!strcmp(line, "work\n")) {
			pthread_create(&counter, 0, count, 0);
			pthread_create(&churner, 0, churn, 0);
		} else if (!strcmp(line, "rest\n")) {
			quiet = 1;
			pthread_join(counter, 0);
			pthread_join(churner, 0);
			printf("lost %ld signals\n", sent - received);
		} else if (!strcmp(line, "grow\n")) {
			memset(sparse, 1, size / 4);
		}
	}
}
