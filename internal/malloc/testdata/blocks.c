// Allocates and frees on several threads, keeps a ledger of what it did, prints
// where the ledger is, and waits for its input to close.
//
//   blocks plain|sbrk|nobrk|heaps|cycle COUNT
#define _GNU_SOURCE
#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { threads = 4, page = 4096 };

struct entry {
  char *block;
  uint64_t usable, freed;
};

static struct entry *ledger;
static size_t each;
static const char *mode;
static pthread_barrier_t barrier;

static int is(const char *name) { return strcmp(mode, name) == 0; }

static void *allocate(size_t i, unsigned *seed) {
  if (i < 4) return memalign(64 << 3 * i, 300000);
  if (i < 8) return malloc(200000 * i);
  if (i < 20) return malloc(1500 * i); // some are large, yet cached
  if (is("heaps") && i < 800) return malloc(100000); // more than one heap holds
  if (i < 2000 && i % 10 == 0) return malloc(rand_r(seed) % 5000);
  if (i < 2000 && i % 51 == 0) return calloc(1, 640); // the size of a thread's cache
  return malloc(1 + rand_r(seed) % 100);
}

static void disturb_break(void) {
  if (is("sbrk")) memset(sbrk(5000), 0x55, 5000);
  if (is("nobrk")) mmap(sbrk(0), page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
}

static void work(size_t thread) {
  struct entry *mine = ledger + thread * each;
  unsigned seed = thread;
  for (size_t i = 0; i < each; i++) {
    if (thread == 0 && i == 500) disturb_break();
    mine[i].block = allocate(i, &seed);
    mine[i].usable = malloc_usable_size(mine[i].block);
    memset(mine[i].block, 0x77, mine[i].usable < 64 ? mine[i].usable : 64);
  }
  pthread_barrier_wait(&barrier);
  struct entry *other = ledger + (thread + 1) % threads * each;
  for (size_t i = 5; i < each && i < 50000; i++)
    if (rand_r(&seed) % 3 == 0) {
      other[i].freed = 1;
      free(other[i].block);
    }
  pthread_barrier_wait(&barrier);
}

static void *run(void *thread) {
  work((size_t)thread);
  while (pause()) {}
  return NULL;
}

// Links a cached block to itself, as a write after free might.
static void tie_cycle(void) {
  uintptr_t *volatile block = malloc(24);
  free(block);
  *block = (uintptr_t)block ^ (uintptr_t)block >> 12;
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  mode = argv[1];
  each = atol(argv[2]) / threads;
  setvbuf(stdout, NULL, _IONBF, 0);
  ledger = mmap(NULL, threads * each * sizeof *ledger, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  pthread_barrier_init(&barrier, NULL, threads);
  for (size_t i = 1; i < threads; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, run, (void *)i);
  }
  work(0);
  if (is("cycle")) tie_cycle();
  struct mallinfo2 info = mallinfo2();
  printf("%zu %zu %zu\nready\n", (size_t)ledger, threads * each, info.arena + info.hblkhd);
  char byte;
  return read(0, &byte, 1) < 0;
}
