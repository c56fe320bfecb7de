package process

import (
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// A procfs is the id of a thread, through whose folder in /proc its process is
// read. See proc(5).
type procfs int

func (p procfs) path(name string) string { return "/proc/" + strconv.Itoa(int(p)) + "/" + name }

// inRoot reaches a mapped file through the process's own root. The name of a
// file in a chroot begins with that of the root.
func (p procfs) inRoot(name string) string {
	root, _ := os.Readlink(p.path("root"))
	return p.path("root/") + strings.TrimPrefix(strings.TrimPrefix(name, root+"/"), "/")
}

// status returns the first word of a field of the status file, or "".
func (p procfs) status(field string) string {
	text, _ := os.ReadFile(p.path("status"))
	_, rest, _ := strings.Cut(string(text), "\n"+field+":")
	if words := strings.Fields(rest); len(words) > 0 {
		return words[0]
	}
	return ""
}

func (p procfs) ended() bool {
	state := p.status("State")
	return state == "" || state == "Z" || state == "X"
}

// findProcess returns a living thread of the process, as the first may have ended.
func findProcess(pid int) (procfs, error) {
	p := procfs(pid)
	threads, err := p.threads()
	switch {
	case err != nil:
		return 0, p.explain(err)
	case p.status("Tgid") == strconv.Itoa(os.Getpid()):
		return 0, errors.New("a process cannot stop itself")
	case p.status("Kthread") == "1":
		return 0, errors.New("it is a kernel thread, which has no memory of its own")
	}
	for _, id := range threads {
		if !procfs(id).ended() {
			return procfs(id), nil
		}
	}
	return 0, errors.New("it has ended and its memory is gone, though its parent has not yet collected it (a zombie); " +
		"look for a core with coredumpctl")
}

func (p procfs) threads() (ids []int, err error) {
	folder, err := os.Open(p.path("task"))
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	names, err := folder.Readdirnames(-1)
	for _, name := range names {
		if id, err := strconv.Atoi(name); err == nil {
			ids = append(ids, id)
		}
	}
	return ids, err
}

func (p procfs) threadName(id int) string {
	name, _ := os.ReadFile(p.path("task/" + strconv.Itoa(id) + "/comm"))
	return strings.TrimSuffix(string(name), "\n")
}

func (p procfs) arch() (image.Arch, error) {
	file, err := os.Open(p.path("exe"))
	if err != nil {
		return "", err
	}
	defer file.Close()
	data := make([]byte, fileHeaderSize)
	if _, err := io.ReadFull(file, data); err != nil {
		return "", err
	}
	header, _ := decode[elf.Header64](data)
	if elf.Class(header.Ident[elf.EI_CLASS]) != elf.ELFCLASS64 {
		return "", errNot64Bit
	}
	return archOf(header)
}

// mappings parses maps, or smaps, which adds the resident sizes.
func (p procfs) mappings(table string) (mappings []Mapping, err error) {
	text, err := os.ReadFile(p.path(table))
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(text)) {
		next := func() (word string) {
			word, line, _ = strings.Cut(strings.TrimLeft(line, " "), " ")
			return word
		}
		first := next()
		if first == "Rss:" && len(mappings) > 0 {
			kilobytes, _ := strconv.ParseUint(next(), 10, 64)
			mappings[len(mappings)-1].Resident = kilobytes << 10
		}
		start, end, isRange := strings.Cut(first, "-")
		if !isRange {
			continue
		}
		access, offset, _, _ := next(), next(), next(), next() // Then the device and the inode.
		name := strings.TrimSuffix(strings.TrimLeft(line, " "), "\n")
		mappings = append(mappings, Mapping{
			Start: memory.Address(hex(start)), End: memory.Address(hex(end)), Offset: hex(offset),
			Read: strings.Contains(access, "r"), Write: strings.Contains(access, "w"),
			Execute: strings.Contains(access, "x"), Shared: strings.Contains(access, "s"),
			Path: strings.TrimSuffix(name, deletedSuffix),
		})
	}
	if len(mappings) == 0 {
		return nil, ErrEnded
	}
	return mappings, nil
}

func hex(text string) uint64 {
	n, _ := strconv.ParseUint(text, 16, 64)
	return n
}

// read copies from the target, up to the first page that cannot be read.
func (p procfs) read(addr memory.Address, into []byte) (int, error) {
	local := []unix.Iovec{{Base: &into[0]}}
	local[0].SetLen(len(into))
	return unix.ProcessVMReadv(int(p), local, []unix.RemoteIovec{{Base: uintptr(addr), Len: len(into)}}, 0)
}

// explain turns the kernel's refusals into their causes and remedies.
func (p procfs) explain(err error) error {
	switch {
	case errors.Is(err, unix.ESRCH), errors.Is(err, fs.ErrNotExist) && p.ended():
		return ErrEnded
	case errors.Is(err, fs.ErrPermission):
		scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope")
		return refusal(p.status("TracerPid"), p.status("Uid"), strings.TrimSpace(string(scope)), os.Geteuid())
	}
	return err
}

// refusal says why user may not trace a process of owner, given Yama's scope.
func refusal(tracer, owner, scope string, user int) error {
	const container = "in a container, add the SYS_PTRACE capability (docker run --cap-add SYS_PTRACE) or run bonnet on the host"
	switch {
	case tracer != "" && tracer != "0":
		return fmt.Errorf("process %s is already tracing it; detach that debugger, or have it write a core", tracer)
	case scope == "3":
		return errors.New("no permission: kernel.yama.ptrace_scope is 3, which forbids all tracing until the next boot; " +
			"read a core instead")
	case user == 0:
		return errors.New("no permission, even as root; " + container)
	case owner != strconv.Itoa(user):
		return fmt.Errorf("no permission: it belongs to user %s; run bonnet with sudo", owner)
	case scope == "1" || scope == "2":
		return fmt.Errorf("no permission: kernel.yama.ptrace_scope is %s; "+
			"run bonnet with sudo, or run `sudo sysctl kernel.yama.ptrace_scope=0`", scope)
	}
	return errors.New("no permission: it may be setuid or have capabilities; run bonnet with sudo, or, " + container)
}
