package infer

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/memory"
)

// An object is where the linker says that code from one object file starts.
type object struct {
	address memory.Address
	path    string
}

// objects are in address order.
type objects []object

func (all objects) sorted() objects {
	slices.SortStableFunc(all, func(a, b object) int { return cmp.Compare(a.address, b.address) })
	return all
}

// at returns the path of the object file that addr came from.
func (all objects) at(addr memory.Address) string {
	return all[max(sort.Search(len(all), func(i int) bool { return all[i].address > addr })-1, 0)].path
}

func parseAddress(t *testing.T, hex string) memory.Address {
	t.Helper()
	n, err := strconv.ParseUint(hex, 16, 64)
	if err != nil {
		t.Fatal(err)
	}
	return memory.Address(n)
}

// debugMap reads the entries that Apple's linker leaves for dsymutil.
func debugMap(t *testing.T, file string) (all objects) {
	t.Helper()
	var current string
	for line := range strings.Lines(testenv.Output(t, "llvm-nm", "-ap", "--arch=arm64", file)) {
		if _, name, ok := strings.Cut(line, " OSO "); ok {
			current = strings.TrimSpace(name)
		} else if strings.Contains(line, " FUN _") || strings.Contains(line, " FUN -") || strings.Contains(line, " FUN +") {
			all = append(all, object{parseAddress(t, line[:16]), current})
		}
	}
	return all.sorted()
}

// linkMap reads the -Map file of lld or of GNU ld.
func linkMap(t *testing.T, file string) (all objects) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	lld := regexp.MustCompile(`^ *(\w+) +\w+ +\w+ +\d+ +(\S+):\(\.text`)
	gnu := regexp.MustCompile(`^ (?:\.text\S*)? +0x0+([1-9a-f]\w*) +0x[1-9a-f]\w* (\S+)`)
	_, kept, _ := strings.Cut(string(text), "Linker script and memory map") // GNU's first lists what it dropped.
	for line := range strings.Lines(cmp.Or(kept, string(text))) {
		if !strings.Contains(line, ".o") {
			continue
		}
		for _, pattern := range []*regexp.Regexp{lld, gnu} {
			if m := pattern.FindStringSubmatch(line); m != nil {
				all = append(all, object{parseAddress(t, m[1]), m[2]})
			}
		}
	}
	return all.sorted()
}
