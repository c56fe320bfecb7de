package metadata_test

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// records is an address space that a test fills by hand.
type records []byte

func (m records) View(addr memory.Address) ([]byte, error) {
	if uint64(addr) >= uint64(len(m)) {
		return nil, &memory.UnmappedError{Address: addr}
	}
	return m[addr:], nil
}

func (m records) Pointer(addr memory.Address) (memory.Pointer, error) {
	word, err := memory.Uint64(m, addr)
	return memory.Pointer{Address: memory.Address(word)}, err
}

// to is a relative pointer to an address.
type to int

func (m records) put(addr int, values ...any) {
	for _, value := range values {
		switch v := value.(type) {
		case string:
			addr += copy(m[addr:], v)
		case to:
			binary.LittleEndian.PutUint32(m[addr:], uint32(int(v)-addr))
			addr += 4
		case int:
			binary.LittleEndian.PutUint32(m[addr:], uint32(v))
			addr += 4
		}
	}
}

// Where sampleStruct puts things.
const (
	moduleAt, structAt, fieldsAt = 0x10, 0x40, 0x100
	namesAt, typeAt              = 0x200, 0x220
)

// sampleStruct returns "struct M.S { let x: Int; let x: M.S? }".
func sampleStruct() records {
	m := make(records, 0x300)
	m.put(namesAt, "M\x00S\x00x\x00Si\x00")
	m.put(typeAt, "\x01", to(structAt), "Sg")
	m.put(moduleAt, int(metadata.KindModule), 0, to(namesAt))
	m.put(structAt, int(metadata.KindStruct), to(moduleAt), to(namesAt+2), 0, to(fieldsAt), 2, 2)
	m.put(fieldsAt, 0, 0, 12<<16, 2, 0, to(namesAt+6), to(namesAt+4), 0, to(typeAt), to(namesAt+4))
	return m
}

func TestDamageCostsOneRecord(t *testing.T) {
	for name, test := range map[string]struct {
		damage  func(records)
		fields  string
		problem string
	}{
		"none": {func(records) {}, "Swift.Int M.S?", ""},
		"four billion fields": {
			func(m records) { m.put(fieldsAt+12, 0xffffffff) }, "", "a list of 4294967295 entries does not fit",
		},
		"a type name out of bounds": {
			func(m records) { m.put(fieldsAt+20, to(0x7000)) }, "<ERROR TYPE> M.S?", "0x7000 is not mapped",
		},
		"a field name out of bounds": {
			func(m records) { m.put(fieldsAt+24, to(0x7000)) }, "Swift.Int M.S?", "the name of a field",
		},
		"an unknown symbolic reference": {
			func(m records) { m.put(typeAt, "\x15") }, "Swift.Int <ERROR TYPE>", "unknown kind of symbolic reference",
		},
		"a name that refers to itself": {
			func(m records) { m.put(typeAt, "\x0a", to(0x280), "Xj"); m.put(0x280, 0, to(typeAt)) },
			"Swift.Int <ERROR TYPE>", "cycle",
		},
		"an unknown generic requirement": {
			func(m records) {
				m.put(structAt, int(metadata.KindStruct)|0x80)
				m.put(structAt+28, 0, 0, 1<<16|1, 0, 0x80, 0x1e, to(namesAt+6), 0)
			}, "Swift.Int M.S?", "unknown kind 30",
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := sampleStruct()
			test.damage(m)
			r := metadata.NewReader(m)
			c, err := r.Context(structAt)
			if err != nil {
				t.Fatal(err)
			}
			var fields []string
			for _, f := range c.Nominal.Fields {
				fields = append(fields, f.Type.String())
			}
			if got := strings.Join(fields, " "); got != test.fields {
				t.Errorf("the fields are %q, want %q", got, test.fields)
			}
			problems := r.Problems()
			if (len(problems) == 0) != (test.problem == "") || len(problems) > 0 && !strings.Contains(problems[0].String(), test.problem) {
				t.Errorf("the problems are %v, want %q", problems, test.problem)
			}
		})
	}
}

func TestCycleOfParents(t *testing.T) {
	m := sampleStruct()
	m.put(structAt+4, to(structAt))
	if _, err := metadata.NewReader(m).Context(structAt); err == nil || !strings.Contains(err.Error(), "cycle") {
		t.Errorf("got %v, want an error about a cycle", err)
	}
}

func FuzzContext(f *testing.F) {
	f.Add([]byte(sampleStruct()))
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := metadata.NewReader(records(data)).Context(structAt)
		if err != nil || c.Nominal == nil {
			return
		}
		for _, field := range c.Nominal.Fields {
			if field.Type != nil && field.Type.Kind != demangle.Type {
				t.Errorf("the type of %q is a %s", field.Name, field.Type.Kind)
			}
		}
	})
}
