package ctype_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/objc/ctype"
)

func Example() {
	var scope ctype.Scope
	signature, _ := ctype.ParseMethod("v40@0:8{CGPoint=dd}16r*32")
	fmt.Println(scope.Method("moveTo:label:", signature))
	fmt.Println(scope.Records()[0].Fields)
	// Output:
	// (void)moveTo:(struct CGPoint)arg1 label:(const char *)arg2
	// [double field0 double field1]
}

var declarations = map[string]string{
	`[2^[3i]]`:                  "int (*x[2])[3]",
	`r^^v`:                      "const void **x",
	`@"NSArray<A><B>"`:          "NSArray<A, B> *x",
	`@?<v@?@?<i@?>>`:            "void (^x)(int (^)(void))",
	`b40`:                       "unsigned long long x : 40",
	`Aq`:                        "_Atomic(long long) x",
	`jd`:                        "_Complex double x",
	`{function<void (int)>=^v}`: "struct function_void_int x",
	`{A="a"@"b"@"B""c"}`:        "struct A x",
	`{cut=i`:                    "UnknownType x",
}

func TestDeclare(t *testing.T) {
	for encoding, want := range declarations {
		typ, _ := ctype.Parse(encoding)
		if got := new(ctype.Scope).Declare(typ, "x"); got != want {
			t.Errorf("%s: got %q, want %q", encoding, got, want)
		}
	}
}

func TestNestingIsLimited(t *testing.T) {
	if _, err := ctype.Parse(strings.Repeat("^", ctype.MaxDepth) + "i"); err == nil {
		t.Error("no error")
	}
}

func FuzzParse(f *testing.F) {
	for encoding := range declarations {
		f.Add(encoding)
	}
	f.Fuzz(func(t *testing.T, encoding string) {
		var scope ctype.Scope
		typ, _ := ctype.Parse(encoding)
		signature, _ := ctype.ParseMethod(encoding)
		scope.Declare(typ, "x")
		scope.Method("a:b:", signature)
		seen := map[string]bool{}
		for _, r := range scope.Records() {
			if _, tag, _ := strings.Cut(r.Spelling, " "); seen[tag] || !ctype.IsIdentifier(tag) {
				t.Errorf("the tag %q is taken or invalid", tag)
			} else {
				seen[tag] = true
			}
		}
	})
}
