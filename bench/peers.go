package main

import "time"

const (
	oneName       = "$sSS10FoundationE19_bridgeToObjectiveCAA8NSStringCyF"
	oneFunction   = "SwiftLintCore.Linter.collect"
	lookupPattern = `Rule.*validate`
)

var (
	twoMillionObjects     = holding(objects, 2_000_000)
	twentyMillionClosures = holding(closures, 20_000_000)
	gcore                 = onProcess("exec gcore -o " + coreFile + " $pid")
)

// onProcess runs a line of shell with $pid set from the input.
func onProcess(line string) command { return command{"sh", "-c", "read pid; " + line} }

func traceChurn(work string, flags ...string) command {
	return append(append(command{"./bonnet", "trace"}, flags...), "--", "./churn", work)
}

func heaptrackChurn(work string) command {
	return command{"heaptrack", "-o", "heaptrack", "./churn", work}
}

var jobs = []job{
	{
		title: "Filter 162,000 names", input: swiftNames(162_000), required: 3,
		bonnet:   command{"./bonnet", "demangle"},
		peerName: "swift-demangle", peer: command{"swift-demangle"},
	},
	{
		title: "Filter a 109 MB disassembly", input: disassembly(corpusFile("swiftlint"), 109e6), required: 5,
		bonnet:   command{"./bonnet", "demangle"},
		peerName: "swift-demangle", peer: command{"swift-demangle"},
	},
	{
		title: "One name, whole process", required: 0.7,
		bonnet:   command{"./bonnet", "demangle", oneName},
		peerName: "swift-demangle", peer: command{"swift-demangle", oneName},
	},
	{
		title: "Regex lookup in swiftlint", input: corpusFile("swiftlint"), required: 3,
		bonnet:   command{"./bonnet", "lookup", inputFile, "-r", lookupPattern},
		peerName: "llvm-nm, swift-demangle, grep",
		peer:     command{"sh", "-c", `llvm-nm -p "$0" | swift-demangle | grep -E "$1"`, inputFile, lookupPattern},
	},
	{
		title: "Dump swiftlint", input: corpusFile("swiftlint"), required: 10, lessMemory: true,
		bonnet:   command{"./bonnet", "dump", inputFile},
		peerName: "go-macho", peer: command{"./gomacho", inputFile},
	},
	{
		title: "Dump swiftlint's Objective-C", input: corpusFile("swiftlint"), required: 10,
		bonnet:   command{"./bonnet", "dump", inputFile, "--lang", "objc"},
		peerName: "go-macho", peer: command{"./gomacho", "-objc", inputFile},
	},
	{
		title: "Dump ExpoModulesCore (4 MB)", input: corpusFile("ExpoModulesCore-release"), required: 2,
		bonnet:   command{"./bonnet", "dump", inputFile},
		peerName: "go-macho", peer: command{"./gomacho", inputFile},
	},
	{
		title: "Lay out sourcekit-lsp", input: toolchainFile("sourcekit-lsp"), required: 0.5,
		bonnet:   command{"./bonnet", "layout", inputFile, "-n", "0"},
		peerName: "bonnet dump", peer: command{"./bonnet", "dump", inputFile},
	},
	{
		title: "Lay out sourcekit-lsp, as JSON", input: toolchainFile("sourcekit-lsp"), required: 0.5,
		bonnet:   command{"./bonnet", "layout", inputFile, "--json"},
		peerName: "bonnet dump --json", peer: command{"./bonnet", "dump", inputFile, "--json"},
	},
	{
		title: "Costs of swift-package", input: toolchainFile("swift-package"), required: 3,
		bonnet:   command{"./bonnet", "cost", inputFile},
		peerName: "objdump -d", peer: command{"objdump", "-d", inputFile},
	},
	{
		title: "Costs of sourcekit-lsp", input: toolchainFile("sourcekit-lsp"), required: 3,
		bonnet:   command{"./bonnet", "cost", inputFile},
		peerName: "objdump -d", peer: command{"objdump", "-d", inputFile},
	},
	{
		title: "Costs of swiftlint", input: corpusFile("swiftlint"), required: 3,
		bonnet:   command{"./bonnet", "cost", inputFile},
		peerName: "llvm-objdump -d", peer: command{"llvm-objdump", "-d", inputFile},
	},
	{
		title: "Size of swiftlint", input: corpusFile("swiftlint"), required: 1,
		bonnet:   command{"./bonnet", "size", inputFile},
		peerName: "llvm-nm, swift-demangle",
		peer:     command{"sh", "-c", `llvm-nm --print-size --size-sort "$0" | swift-demangle`, inputFile},
	},
	{
		title: "Size of sourcekit-lsp", input: toolchainFile("sourcekit-lsp"), required: 3,
		bonnet:   command{"./bonnet", "size", inputFile},
		peerName: "objdump -d", peer: command{"objdump", "-d", inputFile},
	},
	{
		title: "Diff of swiftlint", input: corpusFile("swiftlint"), required: 0.8,
		bonnet:   command{"./bonnet", "diff", inputFile, inputFile},
		peerName: "its analyses, side by side",
		peer: command{"sh", "-c", `for _ in old new; do
			./bonnet cost "$0" --json & ./bonnet size "$0" --by module,type,function & ./bonnet dump "$0" & ./bonnet layout "$0" &
		done; wait`, inputFile},
	},
	{
		title: "Size of pandoc", input: installed("pandoc"), required: 0.7,
		bonnet:   command{"./bonnet", "size", inputFile},
		peerName: "bonnet cost", peer: command{"./bonnet", "cost", inputFile, "--by", "module"},
	},
	{
		title: "One function of swiftlint", input: corpusFile("swiftlint"), required: 0.6,
		bonnet:   command{"./bonnet", "asm", inputFile, "--name", oneFunction},
		peerName: "bonnet lookup", peer: command{"./bonnet", "lookup", inputFile, "--name", oneFunction},
	},
	{
		title: "Lookup in an archive of 1,000 objects", input: staticArchive(1000), required: 1,
		bonnet:   command{"./bonnet", "lookup", inputFile, "-r", "Item.*total"},
		peerName: "llvm-nm, swift-demangle, grep",
		peer:     command{"sh", "-c", `llvm-nm -p "$0" | swift-demangle | grep -E "$1"`, inputFile, "Item.*total"},
	},
	{
		title: "Describe a 200 MB .ipa", input: appArchive(corpusFile("swiftlint"), 200e6), required: 0.7,
		bonnet: command{"./bonnet", "info", inputFile},
		// gzip inflates a zip file's first entry, and exits with 2 to warn that there are more.
		peerName: "gzip, on the executable alone", peer: command{"sh", "-c", "gzip -d || [ $? = 2 ]"},
	},
	{
		title: "Pause for a heap of 2 million objects", input: twoMillionObjects, required: 2, reports: "pause_ms",
		bonnet:   onProcess("exec ./bonnet heap census --json -p $pid"),
		peerName: "gcore", peer: gcore,
	},
	{
		title: "Census of that heap", input: twoMillionObjects, required: 1,
		bonnet:   onProcess("exec ./bonnet heap census -p $pid"),
		peerName: "gcore", peer: gcore,
	},
	{
		title: "Leaks of that heap", input: twoMillionObjects, required: 0.25,
		bonnet:   onProcess("./bonnet heap leaks -p $pid || [ $? = 1 ]"),
		peerName: "gcore", peer: gcore,
	},
	{
		title: "Dominators of that heap", input: twoMillionObjects, required: 0.25,
		bonnet:   onProcess("exec ./bonnet heap top -p $pid"),
		peerName: "gcore", peer: gcore,
	},
	{
		title: "Trace a loop of allocations", input: churn, required: 0.77,
		bonnet:   traceChurn("1"),
		peerName: "the loop alone", peer: command{"./churn", "1"},
	},
	{
		title: "Trace that loop on two threads", input: churn, required: 0.77,
		bonnet:   traceChurn("2"),
		peerName: "the loop alone", peer: command{"./churn", "2"},
	},
	{
		title: "Trace it on two threads for four times as long", input: churn, required: 0.77,
		bonnet:   append(traceChurn("2"), "80000000"),
		peerName: "the loop alone", peer: command{"./churn", "2", "80000000"},
	},
	{
		title: "Trace that loop with stacks", input: churn, required: 2,
		bonnet:   traceChurn("1", "--stacks"),
		peerName: "heaptrack", peer: heaptrackChurn("1"),
	},
	{
		title: "Trace String and Array work", input: churn, required: 2,
		bonnet:   traceChurn("strings"),
		peerName: "heaptrack", peer: heaptrackChurn("strings"),
	},
	{
		title: "Trace that work with stacks", input: churn, required: 2,
		bonnet:   traceChurn("strings", "--stacks"),
		peerName: "heaptrack", peer: heaptrackChurn("strings"),
	},
	{
		title: "Break: 2,000,000 hits", input: calls, required: 1,
		bonnet:   command{"./bonnet", "break", "-r", "^hit$", "--", "./calls", "2000000"},
		peerName: "gdb, for 20,000 hits",
		peer:     command{"gdb", "-batch", "-ex", "break hit", "-ex", "ignore 1 99999", "-ex", "run", "--args", "./calls", "20000"},
	},
	{
		title: "Break: set 1,000 breakpoints", input: calls, required: 1,
		bonnet:   command{"./bonnet", "break", "-r", "^unused[0-9]+$", "--", "./calls", "1"},
		peerName: "lldb",
		peer:     command{"lldb", "-b", "-o", "breakpoint set -r ^unused[0-9]+$", "-o", "run", "--", "./calls", "1"},
	},
	{
		title: "Pause for a Haskell heap of 20 million closures", input: twentyMillionClosures, required: 1, reports: "pause_ms",
		bonnet:   onProcess("exec ./bonnet heap census --json -p $pid"),
		peerName: "gcore", peer: gcore,
	},
	{
		title: "Census of that Haskell heap", input: twentyMillionClosures, required: 0.33,
		bonnet:   onProcess("exec ./bonnet heap census -p $pid"),
		peerName: "gcore", peer: gcore,
	},
	{
		title: "Web: first view of swiftlint", input: corpusFile("swiftlint"), required: 0.5, reports: "ms",
		bonnet:   command{"./page", "first", inputFile},
		peerName: "bonnet dump", peer: command{"./bonnet", "dump", inputFile},
	},
	{
		title: "Web: slowest keystroke of a search in swiftlint", input: corpusFile("swiftlint"), required: 1, reports: "ms",
		bonnet:   command{"./page", "search", inputFile},
		peerName: "the budget", budget: 50 * time.Millisecond,
	},
	{
		title: "Web: a slow frame in a heap of 2 million objects", input: twoMillionObjects, required: 1, reports: "ms",
		bonnet:   onProcess("exec ./page scroll -p $pid"),
		peerName: "no dropped frame at 60 Hz", budget: 20 * time.Millisecond,
	},
}
