// Threads that call small functions and check their results. With an argument they
// make that many calls each. Without, each line of input is answered with whether
// they are all still right, and whether their code is as it was.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define KEEP __attribute__((noinline, aligned(16)))
enum { THREADS = 8 };

static volatile long factor = 3, wrong, progress[THREADS], rounds = -1;

KEEP long work_short(long x) { __asm__ volatile("" : "+r"(x)); return x; }
KEEP long same(long x) { return x * factor / 3; }
KEEP long work_relative(long x) { return factor * x; }
KEEP double work_floats(double a, long b, double c) { return a * b + c; }
KEEP long work_nested(long x) { return work_relative(x) + work_short(x); }

#ifdef WITH_SWIFT
long through_objects(long);
void swift_allocObject(void);
#else
#define through_objects(x) (x)
#endif

static void *run(void *slot) {
	for (long i = 0; i != rounds; i++) {
		if (work_nested(through_objects(i)) != 4 * i || work_floats(0.5, 2 * i, 1) != i + 1)
			wrong++;
		++*(volatile long *)slot;
		if (rounds < 0 && i % 4096 == 0 && usleep(200) != 0)
			wrong++;
	}
	return 0;
}

int main(int argc, char **argv) {
	void *functions[] = {work_short, work_relative, work_floats, work_nested};
#ifdef WITH_SWIFT
	functions[0] = swift_allocObject;
#endif
	char original[4][16], line[16];
	for (int i = 0; i < 4; i++)
		memcpy(original[i], functions[i], 16);
	if (argc > 1)
		rounds = atol(argv[1]);
	pthread_t threads[THREADS];
	for (int i = 0; i < THREADS; i++)
		pthread_create(&threads[i], 0, run, (void *)&progress[i]);
	if (argc > 1) {
		for (int i = 0; i < THREADS; i++)
			pthread_join(threads[i], 0);
		return wrong != 0;
	}
	setlinebuf(stdout);
	for (puts("ready"); fgets(line, sizeof line, stdin); puts("ready")) {
		int patched = 0;
		for (int i = 0; i < 4; i++)
			patched |= memcmp(original[i], functions[i], 16);
		for (int i = 0; i < THREADS; i++) // Each thread must still be running.
			for (long seen = progress[i]; progress[i] == seen;)
				usleep(100);
		printf("%s\n%s\n", wrong ? "wrong" : "right", patched ? "patched" : "original");
	}
	return 0;
}
