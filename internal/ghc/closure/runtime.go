// Package closure reads the closures of a stopped GHC program: what each is, how large, and where it points.
//
// It needs no symbols and forces nothing. The records are those of GHC's rts/storage/{Closures,TSO,Block}.h, for
// x86-64 programs that are not built for profiling.
package closure

import (
	"encoding/binary"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

var le = binary.LittleEndian

const wordSize = memory.WordSize

// ErrNotHaskell reports a process that holds no GHC runtime.
var ErrNotHaskell = errors.New("it has no GHC runtime")

// ErrCollecting reports a heap that the garbage collector was changing when the program stopped.
var ErrCollecting = errors.New("it was stopped inside a garbage collection, when its heap cannot be read")

// A Runtime reads the closures of one process. It is safe for concurrent use.
type Runtime struct {
	Process  *process.Process
	Module   *process.Module // The one that holds GHC's runtime system.
	Version  string          // Of GHC, such as "9.6.6".
	Threaded bool

	release release
	// recent spares nearly every lookup the lock.
	recent [1 << recentBits]atomic.Pointer[Info]
	mutex  sync.Mutex
	infos  map[memory.Address]*Info
}

const recentBits = 13

// An Info is an info table, with what follows from it for every closure that has it.
type Info struct {
	infotable.Table
	// Name is that of a constructor. The runtime's own, such as END_TSO_QUEUE, have no package or module.
	Name infotable.Name
	// Index numbers the tables of a Runtime from 0, as they are met.
	Index int

	runtime *Runtime
	words   uint64           // The closure's size; 0 if the closure itself says.
	first   uint64           // Its first pointer,
	count   uint64           // and how many follow in a row, where the table says.
	frame   infotable.Bitmap // Of a stack frame.
}

// String returns a constructor's name with its module, and otherwise the closure type, as +RTS -hT does.
func (i *Info) String() string {
	switch {
	case i.Name.Module != "":
		return i.Name.String()
	case i.Name.Name != "":
		return i.Name.Name
	}
	return i.Type.String()
}

// Info returns the table of an info pointer.
func (r *Runtime) Info(pointer memory.Address) (*Info, error) {
	const golden = 0x9e3779b97f4a7c15
	slot := &r.recent[uint64(pointer)*golden>>(64-recentBits)]
	if info := slot.Load(); info != nil && info.Info == pointer {
		return info, nil
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	info := r.infos[pointer]
	if info == nil {
		var err error
		if info, err = r.readInfo(pointer); err != nil {
			return nil, err
		}
		info.Index = len(r.infos)
		r.infos[pointer] = info
	}
	slot.Store(info)
	return info, nil
}

var errNoInfo = errors.New("its first word is not an info pointer")

func (r *Runtime) readInfo(pointer memory.Address) (*Info, error) {
	if m := r.Process.MappingAt(pointer); m == nil || !m.Execute {
		if pointer&1 != 0 && r.isForwarding(pointer) {
			return nil, ErrCollecting
		}
		return nil, errNoInfo
	}
	table, err := infotable.Read(r.Process, pointer)
	if err != nil || !table.Type.Valid() || table.Type > r.release.lastType {
		return nil, errNoInfo
	}
	info := &Info{Table: table, runtime: r}
	switch {
	case table.Type.IsFrame():
		if table.Type != infotable.RetFun && table.Type != infotable.RetBCO {
			if info.frame, err = table.Frame(r.Process); err != nil {
				return nil, fmt.Errorf("%w: %w", errNoInfo, err)
			}
		}
		return info, nil
	case table.Type.IsConstructor():
		info.Name = r.constructorName(table)
	}
	info.words, info.first, info.count = r.shape(table)
	return info, nil
}

// isForwarding reports whether a header is what the copying collector leaves behind: the new address, plus one.
func (r *Runtime) isForwarding(header memory.Address) bool {
	_, inHeap := r.Block(header)
	return inHeap
}

func (r *Runtime) constructorName(table infotable.Table) infotable.Name {
	if name, err := table.Constructor(r.Process); err == nil {
		return name
	}
	// The runtime's own constructors have a bare name, in the same place.
	const descriptionOffset = -24
	offset, err := memory.Uint32(r.Process, table.Info.Add(descriptionOffset))
	if err != nil {
		return infotable.Name{}
	}
	name, _ := memory.CString(r.Process, table.Info.Add(int64(int32(offset)))) // Without one, it goes by its type.
	return infotable.Name{Name: name}
}
