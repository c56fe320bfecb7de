package process_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

// TestMain turns into a reader that copies a process until it is killed, if asked to.
func TestMain(m *testing.M) {
	if pid, err := strconv.Atoi(os.Getenv("BONNET_TEST_READ")); err == nil {
		for fmt.Println("ready"); ; {
			_ = must(process.Snapshot(pid, process.Options{})).Close()
		}
	}
	os.Exit(m.Run())
}

func state(pid int) string {
	_, rest, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)))), ") ")
	return rest[:1]
}

// awaitChild waits for a change in a child's state, and leaves it uncollected.
func awaitChild(pid, change int) {
	for errors.Is(unix.Waitid(unix.P_PID, pid, nil, change|unix.WNOWAIT, nil), unix.EINTR) {
	}
}

func TestSnapshot(t *testing.T) {
	r := testenv.Start(t, native(t), nil, strconv.Itoa(1<<40))
	var done, total uint64
	p := opened(t)(process.Snapshot(r.PID, process.Options{Progress: func(d, t uint64) { done, total = d, t }}))
	r.Send(t, "")
	r.Kill()
	checkPlanted(t, p, r)
	if done != total || total == 0 || total > p.Resident || p.Pause == 0 {
		t.Errorf("copied %d of %d bytes in %v, with %d resident", done, total, p.Pause, p.Resident)
	}
	if p.Threads[1].Name != "idler" || p.Threads[0].ThreadPointer-addressOf(r, "local") > 1<<12 {
		t.Errorf("the threads are %+v", p.Threads)
	}
}

func TestAttachHoldsUntilResume(t *testing.T) {
	r := testenv.Start(t, native(t), nil)
	p := opened(t)(process.Attach(r.PID, process.Options{}))
	checkPlanted(t, p, r)
	if got := state(r.PID); got != "t" {
		t.Errorf("the target's state is %s", got)
	}
	_, err := process.Snapshot(r.PID, process.Options{})
	wantError(t, err, "already tracing")
	p.Resume()
	r.Send(t, "")
	checkPlanted(t, p, r)
	_, err = p.View(addressOf(r, "counters") + 1<<22)
	wantError(t, err, "resumed")
}

func TestBusyTargetIsCopiedAtOneMoment(t *testing.T) {
	r := testenv.Start(t, native(t), nil)
	r.Send(t, "work")
	for range 30 {
		p := opened(t)(process.Snapshot(r.PID, process.Options{}))
		first, second := must(memory.Uint64(p, addressOf(r, "counters"))), must(memory.Uint64(p, addressOf(r, "counters")+8<<20))
		if first-second > 1 {
			t.Fatalf("the counters are %d and %d", first, second)
		}
		_ = p.Close()
	}
	checkNothingLost(t, r)
}

func checkNothingLost(t *testing.T, r *testenv.Running) {
	t.Helper()
	if got := r.Send(t, "rest"); !slices.Equal(got, []string{"lost 0 signals"}) {
		t.Error(got)
	}
}

func TestReadyRetries(t *testing.T) {
	r := testenv.Start(t, native(t), nil)
	tries := 0
	p := opened(t)(process.Snapshot(r.PID, process.Options{Ready: func(p *process.Process) error {
		if tries++; tries < 3 {
			return errors.New("it is collecting")
		}
		_, err := p.View(addressOf(r, "block"))
		return err
	}}))
	checkPlanted(t, p, r)
	if tries != 3 {
		t.Errorf("it took %d tries", tries)
	}
}

func TestStoppedTargetStaysStopped(t *testing.T) {
	r := testenv.Start(t, native(t), nil)
	_ = syscall.Kill(r.PID, syscall.SIGSTOP)
	awaitChild(r.PID, unix.WSTOPPED)
	checkPlanted(t, opened(t)(process.Snapshot(r.PID, process.Options{})), r)
	// On its way back to the stop it is runnable, but it never sleeps in read again.
	for deadline := time.Now().Add(10 * time.Second); state(r.PID) != "T"; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the target's state is %s", state(r.PID))
		}
	}
	_ = syscall.Kill(r.PID, syscall.SIGCONT)
	r.Send(t, "")
}

func TestReplacedProgram(t *testing.T) {
	r := testenv.Start(t, movable(t), nil)
	_ = os.Rename(write(t, "new", must(os.ReadFile("/bin/sh"))), r.Path)
	checkPlanted(t, opened(t)(process.Snapshot(r.PID, process.Options{})), r)
}

func TestAnotherMountNamespace(t *testing.T) {
	testenv.Slow(t) // It needs the right to make namespaces.
	dir := t.TempDir()
	// In a chroot, unshare cannot make all mounts private, so the script does it for one.
	const script = `mount --make-private "$(findmnt -fno TARGET -T "$0")" && mount -t tmpfs none "$0" && cp "$1" "$0/app" && exec "$0/app"`
	r := testenv.Start(t, testenv.Tool(t, "unshare"), nil, "-m", "--propagation", "unchanged", "sh", "-ec", script, dir, native(t))
	r.Path = dir + "/app"
	checkPlanted(t, opened(t)(process.Snapshot(r.PID, process.Options{})), r)
}

func TestUnreadableProcessesSayWhy(t *testing.T) {
	snapshot := func(pid int) error {
		_, err := process.Snapshot(pid, process.Options{})
		return err
	}
	wantError(t, snapshot(os.Getpid()), "itself")
	r := testenv.Start(t, testenv.Tool(t, "sh"), nil, "-c", "echo ready")
	awaitChild(r.PID, unix.WEXITED)
	wantError(t, snapshot(r.PID), "zombie")
	r.Kill()
	wantError(t, snapshot(r.PID), "no such process")
}

func TestTargetOutlivesAKilledReader(t *testing.T) { killReaders(t, 5) }

func TestTargetOutlives100KilledReaders(t *testing.T) {
	testenv.Slow(t)
	killReaders(t, 100)
}

func killReaders(t *testing.T, rounds int) {
	r := testenv.Start(t, native(t), nil, strconv.Itoa(256<<20))
	r.Send(t, "grow")
	r.Send(t, "work")
	random, held := rand.New(rand.NewPCG(1, 2)), 0
	for range rounds {
		reader := testenv.Start(t, must(os.Executable()), []string{fmt.Sprint("BONNET_TEST_READ=", r.PID)})
		time.Sleep(time.Duration(random.Int64N(int64(150 * time.Millisecond))))
		if state(r.PID) == "t" {
			held++
		}
		reader.Kill()
		r.Send(t, "")
	}
	checkNothingLost(t, r)
	t.Logf("%d of %d kills fell while the target was stopped", held, rounds)
}

const waiterC = `
#include <stdio.h>
#include <sys/epoll.h>
int main(void) {
	int poller = epoll_create1(0);
	struct epoll_event input = {EPOLLIN};
	epoll_ctl(poller, EPOLL_CTL_ADD, 0, &input);
	puts("ready");
	fflush(stdout);
	printf("%d\nready\n", epoll_wait(poller, &input, 1, -1));
	fflush(stdout);
	return getchar() + getchar();
}`

func TestAStopInterruptsNoWait(t *testing.T) {
	r := testenv.Start(t, testenv.Build(t, testenv.Fixture{Text: map[string]string{"waiter.c": waiterC}}), nil)
	for state(r.PID) != "S" {
		time.Sleep(time.Millisecond)
	}
	opened(t)(process.Snapshot(r.PID, process.Options{}))
	if got := r.Send(t, ""); !slices.Equal(got, []string{"1"}) {
		t.Errorf("epoll_wait returned %q", got)
	}
}
