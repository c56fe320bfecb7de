// Package remote finds the functions of a running program by name, and runs them on a
// new thread. It is what the commands that patch share.
package remote

//go:generate go run github.com/bonnet/bonnet/internal/stubgen

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/patch"
	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/frozen"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
)

// A Process is the target of a session.
type Process struct {
	*patch.Session
	Runtime *live.Runtime // It reads the memory as it is now, so use it within Change.
	Timeout time.Duration // For each Run.

	modules   []*Module
	symbols   map[string]memory.Address
	resilient map[*metadata.Context]error // Why a type may go by address, or nil.
	shared    *patch.Shared
	used      int
	start     memory.Address // Of the stub.
}

// A Module is a file that the process has loaded.
type Module struct {
	*live.Module
	Loaded *process.Module
}

// Open returns the target of s. It need not be a Swift program.
func Open(s *patch.Session, timeout time.Duration) *Process {
	p := &Process{Session: s, Runtime: new(live.Runtime), Timeout: timeout, symbols: map[string]memory.Address{}}
	p.resilient = map[*metadata.Context]error{}
	p.listModules()
	return p
}

func (p *Process) listModules() {
	loaded := p.Modules()
	rt, err := p.Runtime.With(reader{p.Session}, loaded)
	if err != nil { // C's types are still the standard library's.
		rt = &live.Runtime{Memory: reader{p.Session}, Engine: layout.NewEngine(layout.TargetOf(loaded[0].Image), slices.Values([]layout.Library{frozen.Linux()}))}
		for _, m := range loaded {
			rt.Modules = append(rt.Modules, &live.Module{Program: program.New(m.Image), Bias: m.Bias})
		}
	}
	p.Runtime, p.modules = rt, nil
	for i, m := range loaded {
		p.modules = append(p.modules, &Module{rt.Modules[i], m})
	}
}

// Files returns the executable and then the libraries.
func (p *Process) Files() []*Module { return p.modules }

// A reader is the memory of a session's target.
type reader struct{ session *patch.Session }

func (r reader) View(addr memory.Address) ([]byte, error) {
	const pageSize = 4096
	data := make([]byte, pageSize-addr%pageSize)
	if r.session.Read(addr, data) != nil {
		return nil, &memory.UnmappedError{Address: addr}
	}
	return data, nil
}

func (r reader) Pointer(addr memory.Address) (memory.Pointer, error) {
	bits, err := memory.Uint64(r, addr)
	return memory.Pointer{Address: memory.Address(bits)}, err
}

// sharedSize is the room for one session's arguments. Only what is used costs memory.
const sharedSize = 4 << 20

// Store puts bytes in memory of the target's that is never freed.
func (p *Process) Store(data []byte) (_ memory.Address, err error) {
	const alignment = 16
	if p.shared == nil {
		if p.shared, err = p.Share(sharedSize); err != nil {
			return 0, err
		}
	}
	if len(data) >= sharedSize-p.used {
		return 0, fmt.Errorf("the arguments take more than %d bytes", sharedSize)
	}
	addr := p.shared.Address.Add(int64(p.used))
	copy(p.shared.Bytes[p.used:], data)
	p.used += len(data)&^(alignment-1) + alignment
	return addr, nil
}

// Stored returns the bytes from an address that Store gave, as they are now.
func (p *Process) Stored(addr memory.Address) []byte { return p.shared.Bytes[addr-p.shared.Address:] }

// Words returns the bytes of a record that is made of words.
func Words(record any) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, record) // Its size is fixed.
	return data
}

// Load has the process open a library, and returns it. A path is the target's own.
func (p *Process) Load(path string) (*Module, error) {
	const bindNow = 2 // RTLD_NOW, in <dlfcn.h>.
	name, err := p.Store(append([]byte(path), 0))
	if err != nil {
		return nil, err
	}
	open, openErr := p.Frame("dlopen", uint64(name), bindNow)
	reason, reasonErr := p.Frame("dlerror")
	if err := errors.Join(openErr, reasonErr); err != nil {
		return nil, err
	}
	reason.ReturnsText = true
	if err := p.Run(open, reason); err != nil {
		return nil, fmt.Errorf("loading %s: %w", path, err)
	} else if open.Returned[0] == 0 {
		return nil, fmt.Errorf("the process cannot load %s: %s", path, reason.Text)
	}
	// A handle is a link_map, whose third word points into the library.
	var dynamic uint64
	err = p.Change(func() (err error) {
		p.listModules()
		dynamic, err = memory.Uint64(p.Runtime.Memory, memory.Address(open.Returned[0]+2*memory.WordSize))
		return err
	})
	if m := p.ModuleAt(memory.Address(dynamic)); m != nil || err != nil {
		return m, err
	}
	return nil, fmt.Errorf("the process has loaded %s, but its file cannot be read", path)
}

// ModuleAt returns the module whose segments span addr, or nil.
func (p *Process) ModuleAt(addr memory.Address) *Module {
	for _, m := range p.modules {
		if m.Loaded.Start <= addr && addr < m.Loaded.End {
			return m
		}
	}
	return nil
}
