// Package graph holds a heap as objects and labelled edges, and answers what keeps what alive. It knows no
// language: one implements [Language], and [Link] builds the [Graph].
//
// Everything lies in flat arrays with 32-bit indexes, at about 12 bytes an object and 8 an edge, and no algorithm
// recurses, so a list may be as long as the heap.
package graph

import "iter"

// A Language is the heap of one stopped program, as its runtime sees it. A census asks only for Objects, Usage and
// Problems, so the rest should do its work when called. Any method may be called from several goroutines at once.
type Language interface {
	// Objects returns every object.
	Objects() *Objects
	// Scanner returns a function that adds the references in one object to a row. Each goroutine gets its own.
	Scanner(labels *Labels) func(Object, *Row)
	// Roots returns the references to objects from outside all objects.
	Roots() []Root
	// RootName says where a root lies, such as "App.cache" or "thread 4242". It is empty if that is unknown.
	RootName(Root) string
	// Findings returns the waste that only the language can recognise. It is called after every object was scanned.
	Findings(*Graph) []Finding
	// Tasks returns the tasks or threads that the runtime schedules.
	Tasks() []Task
	// Strings yields each object that stores text, with that text.
	Strings() iter.Seq2[Object, []byte]
	// Usage returns the language's rows of the account of resident size.
	Usage() []Usage
	// Problems lists what was damaged or missing in all that was asked so far.
	Problems() []string
}

// Counter is also implemented by a Language that counts references. Without it the heap is taken to be traced, and
// every object to be alive.
type Counter interface {
	// Count returns how many strong references an object has, or [Uncounted]. It is called from many goroutines.
	Count(Object) uint32
}

// Releaser is also implemented by a Language that can name roots without the program's memory.
type Releaser interface {
	// Release gives up that memory. Objects, RootName and Problems work as before, and nothing else may be called.
	Release()
}

// Uncounted is the count of an object that lives whatever points to it, as it is immortal, foreign or being destroyed.
const Uncounted = 0

// RootKind says what sort of place a root is. Paths prefer the earlier kinds.
type RootKind uint8

// The places outside all objects that hold references.
const (
	Global     RootKind = iota // a variable or a static object
	Stack                      // a thread's stack or registers
	Runtime                    // a table of the runtime, such as its stable pointers
	Allocation                 // memory that is none of the language's objects
	Unseen                     // nothing that was found; [Graph.Entries] alone makes these
)

func (k RootKind) String() string {
	return [...]string{"global", "stack", "runtime", "allocation", "unseen"}[k]
}

// A Root is a reference to an object from outside all objects.
type Root struct {
	Slot  uint64 // where the reference lies, or whatever else RootName needs
	To    Object
	Place RootKind
	Kind  Kind // Strong only if it is certain, and listed once
}

// Edge returns the root's reference as an edge without a label.
func (r Root) Edge() Edge { return Edge{r.To, uint32(r.Kind)} }

// A Finding is memory that is reachable, but wasted.
type Finding struct {
	Kind    string // "slice", "pinned" or "thunks"
	Summary string // what was found, without the count or bytes: "Substring that uses 12 of the 65536 bytes in ..."
	Advice  string // the usual cure, as a sentence
	Count   int    // how many times
	Bytes   uint64 // what the cure would free
	Example Object // the report shows who holds it; may be None
}

// A Task is a task or thread that the language's runtime schedules.
type Task struct {
	ID      uint64
	Address uint64
	Name    string   // its label, if it has one
	State   string   // such as "suspended" or "blocked on an MVar"
	Closure string   // the type of what its closure captured, if that is known
	Frames  []string // its backtrace, innermost first
}

// Usage is a part of the resident size that the language explains.
type Usage struct {
	Name  string
	Bytes uint64
	// Allocated tells that the bytes lie in blocks from malloc. Otherwise the runtime mapped them itself.
	Allocated bool
}
