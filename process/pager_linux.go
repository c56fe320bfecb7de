package process

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/bonnet/bonnet/memory"
)

// A pager copies the pages of a stopped target as they are read.
type pager struct {
	live   *live
	tracer *tracer

	mu      sync.Mutex
	pages   map[memory.Address][]byte
	all     []span // Everything, once Runs has asked for it.
	resumed bool
}

var errResumed = errors.New("the process has been resumed, and this part of it was not copied")

func (g *pager) view(addr memory.Address) ([]byte, error) {
	if m := g.live.MappingAt(addr); m == nil || !m.Read || isDevice(m) {
		return nil, &memory.UnmappedError{Address: addr}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if i := firstAfter(g.all, addr); i < len(g.all) && g.all[i].start <= addr {
		return g.all[i].data[addr-g.all[i].start:], nil
	}
	start := addr &^ (smallestPage - 1)
	page := g.pages[start]
	if page == nil {
		if g.resumed {
			return nil, errResumed
		}
		page = make([]byte, smallestPage)
		if _, err := g.live.proc.read(start, page); err != nil {
			return nil, fmt.Errorf("reading %s: %w", addr, err)
		}
		g.pages[start] = page
	}
	return page[addr-start:], nil
}

func (g *pager) runs() []span {
	g.mu.Lock()
	defer g.mu.Unlock()
	err := errResumed
	if !g.resumed {
		g.all, err = g.live.copyAll(nil)
	}
	if err != nil {
		g.live.problemf("the heap could not be read: %w", err)
	}
	return g.live.writable(g.all)
}

func (g *pager) resume() time.Duration {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.resumed = true
	return g.tracer.resume()
}
