// One of each way that code refers to an address.
extern long imported;
extern long neighbour[4] __attribute__((visibility("hidden")));
extern void imported_function(void);

static volatile long counts[4];

static __attribute__((noinline)) void helper(void) {
    counts[2] = 7;
    imported_function();
}

long caller(void) {
    helper();
    return imported + neighbour[3];
}
