package testenv

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// objcHeader stands in for the Objective-C runtime's headers.
const objcHeader = `#pragma once
#define nil ((id)0)
#define YES __objc_yes
#define NO __objc_no
typedef _Bool BOOL;
typedef long NSInteger;
typedef unsigned long NSUInteger;

@protocol NSObject
@end

__attribute__((objc_root_class))
@interface NSObject <NSObject> { Class isa; }
+ (instancetype _Nonnull)alloc;
- (instancetype _Nonnull)init __attribute__((objc_designated_initializer));
@end
`

// autoreleasingPointer is a type that the compiler expects of a standard library that can talk to Objective-C.
const autoreleasingPointer = `
@frozen public struct AutoreleasingUnsafeMutablePointer<Pointee> {
  public let _rawValue: Builtin.RawPointer
  public var pointee: Pointee { get nonmutating set }
}
`

// macSDK returns a resource folder with which the Linux compiler builds for
// macOS: the toolchain's own standard library interfaces, recompiled for that
// target, and a module ObjectiveC that declares NSObject.
func macSDK(target Target) (string, error) {
	swift, err := swiftToolchain()
	if err != nil {
		return "", err
	}
	sdk := recipe{Files: map[string]string{
		"include/objc/NSObject.h":  objcHeader,
		"include/module.modulemap": `module ObjectiveC { header "objc/NSObject.h" export * }`,
	}}
	sdk.add("ln", words("-s", filepath.Join(swift.resources, "shims"), filepath.Join(swift.resources, "clang"), "."))

	for _, module := range []string{"Swift", "SwiftOnoneSupport", "_Concurrency"} {
		linux, err := filepath.Glob(filepath.Join(swift.resources, "linux", module+".swiftmodule", "*-gnu.swiftinterface"))
		if err != nil || len(linux) == 0 {
			return "", notInToolchain("the Linux interface of module " + module)
		}
		text, err := os.ReadFile(linux[0])
		if err != nil {
			return "", err
		}
		source := module + ".swiftinterface"
		sdk.Files["interfaces/"+source] = retarget(string(text), target)
		if module == "Swift" {
			sdk.Files["interfaces/"+source] += autoreleasingPointer
		}
		compiled := fmt.Sprintf("macosx/%s.swiftmodule/%s-apple-macos.swiftmodule", module, targets[target].arch)
		sdk.add("mkdir", words("-p", filepath.Dir(compiled)))
		sdk.add("swiftc", words("-frontend", "-compile-module-from-interface", "-parse-stdlib",
			"-target", targets[target].triple, "-resource-dir", ".", "-module-name", module,
			"interfaces/"+source, "-o", compiled))
	}
	return sdk.make()
}

// retarget turns the interface of a Linux module into one for a macOS target.
func retarget(linux string, target Target) string {
	var mac strings.Builder
	for line := range strings.Lines(linux) {
		switch {
		case strings.HasPrefix(line, "// swift-module-flags:"):
			mac.WriteString(retargetFlags(line, target))
		case strings.HasPrefix(strings.TrimSpace(line), "@backDeployed("):
			// On Linux these declarations have no body to deploy.
		case strings.Contains(line, "_stdlib_remainderl"), strings.Contains(line, "_stdlib_squareRootl"):
			// Float80's C helpers do not exist on arm64.
		default:
			mac.WriteString(line)
		}
	}
	return mac.String()
}

func retargetFlags(line string, target Target) string {
	flags := strings.Fields(line)
	for i, flag := range flags {
		switch flag {
		case "-target":
			flags[i+1] = targets[target].triple
		case "-disable-objc-interop", "-static":
			flags[i] = ""
		case "-O":
			flags[i] = "-Onone -disable-availability-checking"
		}
	}
	return strings.Join(flags, " ") + "\n"
}
