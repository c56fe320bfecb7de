// A program whose one thread is in the state that its argument names.
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static void ready(void) { (void)!write(1, "ready\n", 6); }

static void spin(int unused) {
	for (ready();;) {}
}

static void notice(int unused) {}

int main(int argc, char **argv) {
	if (strcmp(argv[1], "handler") == 0) {
		signal(SIGUSR1, spin);
		raise(SIGUSR1);
	}
	if (strcmp(argv[1], "spinning") == 0)
		spin(0);
	if (strcmp(argv[1], "pausing") == 0)
		for (signal(SIGUSR1, notice);; pause())
			ready();
	// It sends to a full socket, with a timeout, and ends if it is interrupted.
	int pair[2];
	socketpair(AF_UNIX, SOCK_STREAM, 0, pair);
	setsockopt(pair[0], SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = 1000}, sizeof(struct timeval));
	while (send(pair[0], "", 1, MSG_DONTWAIT) == 1) {}
	ready();
	send(pair[0], "", 1, 0);
	return errno;
}

#ifdef OWN_MALLOC
void *__libc_malloc(size_t);
void *malloc(size_t size) { return __libc_malloc(size); }
#endif
