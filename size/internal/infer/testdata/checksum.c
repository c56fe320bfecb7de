// C code for the middle of a Swift program, which no module may be given.
#define STEP(n) \
	__attribute__((noinline)) static long step##n(long x) { \
		for (int i = 0; i < n; i++) x = (x * n + (x >> 3)) % (1000 + i) + x / (7 + i) - (x ^ n) % (13 + i); \
		return x; \
	}
#define EIGHT(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7)
#define ALL(F) EIGHT(F, 1) EIGHT(F, 2) EIGHT(F, 3) EIGHT(F, 4) EIGHT(F, 5) EIGHT(F, 6) EIGHT(F, 7) EIGHT(F, 8)
#define CALL(n) x = step##n(x);

ALL(STEP)

long checksum(long x) {
	ALL(CALL)
	return x;
}
