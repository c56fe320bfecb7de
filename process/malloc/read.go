package malloc

func read(t *target) *Heap {
	var b builder
	if !readJemalloc(t, &b) {
		readMimalloc(t, &b)
	}
	readGlibc(t, &b)
	return b.finish(t)
}
