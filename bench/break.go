package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
)

// calls builds a program with a thousand functions, which calls one more as often
// as its argument says.
var calls input = sync.OnceValues(func() (string, error) {
	var source strings.Builder
	source.WriteString("#include <stdio.h>\n#include <stdlib.h>\nvolatile long total;\nvoid hit(void) { total++; }\n")
	for i := range 1000 {
		fmt.Fprintf(&source, "void unused%d(void) { total += %[1]d; }\n", i)
	}
	source.WriteString(`int main(int n, char **v) { for (long i = atol(v[1]); i > 0; i--) hit(); printf("%ld\n", total); }`)
	if err := os.WriteFile("calls.c", []byte(source.String()), 0o644); err != nil {
		return "", err
	}
	if out, err := exec.Command("clang", "-falign-functions=16", "-o", "calls", "calls.c").CombinedOutput(); err != nil {
		return "", fmt.Errorf("clang: %w\n%s", err, out)
	}
	return "calls", nil
})
