// One of each kind of pointer that a loader fixes up.
extern long imported[];
extern void imported_function(void);

long own[2] = {1, 2};
__attribute__((weak)) long overridable = 3;
long zeroed[4];

const char *texts[] = {"one", "two", "three"};
long *to_own = &own[1];
long *to_weak = &overridable;
long *to_import = imported;
long *into_import = &imported[2];
long *far_in_import = &imported[10000];
void (*to_function)(void) = imported_function;
unsigned long not_a_pointer = 0x8010000000000001; // It looks like a chained bind.

static inline __attribute__((always_inline)) long twice(long n) {
    return n + n;
}

static long hidden(long n) {
    imported_function();
    return twice(n);
}

long visible(long n) {
    return hidden(n) + 1;
}
