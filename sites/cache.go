package sites

import (
	"sync"

	"github.com/bonnet/bonnet/memory"
)

// A cache holds a value for each address. Every call in a program looks in one, and
// sync.Map is several times as slow.
type cache[V any] struct {
	shards [1 << shardBits]struct {
		sync.Mutex
		values map[memory.Address]V
	}
}

const shardBits = 8

// get returns the value for addr. In a race compute may run twice, and one result is kept.
func (c *cache[V]) get(addr memory.Address, compute func() V) V {
	const golden = 0x9e3779b97f4a7c15
	shard := &c.shards[addr*golden>>(64-shardBits)]
	shard.Lock()
	v, ok := shard.values[addr]
	shard.Unlock()
	if ok {
		return v
	}
	v = compute()
	shard.Lock()
	defer shard.Unlock()
	if first, ok := shard.values[addr]; ok {
		return first
	}
	if shard.values == nil {
		shard.values = map[memory.Address]V{}
	}
	shard.values[addr] = v
	return v
}
