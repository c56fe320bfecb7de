package remote

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"github.com/bonnet/bonnet/internal/swift/convention"
	"github.com/bonnet/bonnet/memory"
)

// A Frame is one call, with its registers before and then after.
type Frame struct {
	Function memory.Address
	convention.Registers
	Error uint64 // r12 on return.

	ReturnsText bool // Text is to get the C string that it returns.
	Text        string
}

// The records of stubs/thread.c.
type (
	frameRecord struct {
		Function     memory.Address
		Integer      [6]uint64
		Float        [8]uint64
		Context, RAX uint64
		Stack        memory.Address
		StackWords   uint64
		Returned     [4]uint64
		Error        uint64
		Text         memory.Address
	}
	jobRecord struct {
		Create, Detach, Errno, Frames  memory.Address
		Count, ThreadID, Failure, Done uint64
	}
)

const textSize = 1024

// A TimeoutError says that a call has not returned. It goes on in the target.
type TimeoutError struct {
	After  time.Duration
	Thread int // 0 if it has not started.
}

func (e *TimeoutError) Error() string {
	if e.Thread == 0 {
		return fmt.Sprintf("its thread has not started after %v, as when the process is stopped; it will run when the process does", e.After)
	}
	return fmt.Sprintf("it has not returned after %v, and goes on running on thread %d", e.After, e.Thread)
}

// Frame returns a call of the C function that has a symbol.
func (p *Process) Frame(symbol string, args ...uint64) (*Frame, error) {
	addr, err := p.Symbol(symbol)
	f := &Frame{Function: addr}
	copy(f.Integer[:], args)
	return f, err
}

// Call runs one function with integer arguments, and returns its integer result.
func (p *Process) Call(function memory.Address, args ...uint64) (memory.Address, error) {
	f := &Frame{Function: function}
	copy(f.Integer[:], args)
	err := p.Run(f)
	return memory.Address(f.Returned[0]), err
}

// Run makes the calls in order on a new thread, and waits for them.
func (p *Process) Run(frames ...*Frame) error {
	if len(frames) == 0 {
		return nil
	}
	records := make([]frameRecord, len(frames))
	addr, job, err := p.storeJob(frames, records)
	if err != nil {
		return err
	}
	if err := p.prepareToRun(); err != nil {
		return err
	}
	list := p.Stored(job.Frames) // Before the target can change the job.
	if err := p.Divert(p.start, uint64(addr)); err != nil {
		return err
	}
	if err := p.await(job); err != nil {
		return err
	}
	_, _ = binary.Decode(list, binary.LittleEndian, records) // The sizes agree.
	for i, f := range frames {
		f.Returned, f.Float, f.Error = records[i].Returned, records[i].Float, records[i].Error
		if f.ReturnsText {
			text, _, _ := bytes.Cut(list[binary.Size(records)+i*textSize:][:textSize], []byte{0})
			f.Text = string(text)
		}
	}
	return nil
}

// storeJob returns the job's address in the target, and the job itself, which the target changes.
func (p *Process) storeJob(frames []*Frame, records []frameRecord) (memory.Address, *jobRecord, error) {
	size := binary.Size(records)
	room := size
	for i, f := range frames {
		if f.ReturnsText {
			room = size + (i+1)*textSize
		}
	}
	list, err := p.Store(make([]byte, room))
	if err != nil {
		return 0, nil, err
	}
	for i, f := range frames {
		r := frameRecord{Function: f.Function, Integer: f.Integer, Float: f.Float, Context: f.Context, RAX: f.IndirectResult, StackWords: uint64(len(f.Stack))}
		if r.Stack, err = p.Store(Words(f.Stack)); err != nil {
			return 0, nil, err
		}
		if f.ReturnsText {
			r.Text = list.Add(int64(size + i*textSize))
		}
		records[i] = r
	}
	copy(p.Stored(list), Words(records))
	create, createErr := p.Symbol("pthread_create")
	detach, detachErr := p.Symbol("pthread_detach")
	errno, errnoErr := p.Symbol("__errno_location")
	if err := errors.Join(createErr, detachErr, errnoErr); err != nil {
		return 0, nil, fmt.Errorf("no thread can be started in the process: %w", err)
	}
	addr, err := p.Store(Words(jobRecord{Create: create, Detach: detach, Errno: errno, Frames: list, Count: uint64(len(frames))}))
	if err != nil {
		return 0, nil, err
	}
	job := (*jobRecord)(unsafe.Pointer(&p.Stored(addr)[0]))
	return addr, job, nil
}

func (p *Process) prepareToRun() (err error) {
	if p.start != 0 {
		return nil
	}
	if p.Launched() {
		if err := p.RunToEntry(); err != nil {
			return err
		}
	}
	code, err := p.Place(p.Modules()[0], []byte(threadCode))
	if err == nil {
		p.start = code + threadStart
	}
	return err
}

func (p *Process) await(job *jobRecord) error {
	const longestPause = 10 * time.Millisecond
	deadline := time.Now().Add(p.Timeout)
	for pause := 50 * time.Microsecond; atomic.LoadUint64(&job.Done) == 0; pause = min(2*pause, longestPause) {
		if time.Now().After(deadline) {
			return &TimeoutError{p.Timeout, int(atomic.LoadUint64(&job.ThreadID))}
		}
		select {
		case <-p.Ended():
			if atomic.LoadUint64(&job.Done) == 0 {
				return fmt.Errorf("process %d ended during the call", p.PID)
			}
		case <-time.After(pause):
		}
	}
	if job.Failure != 0 {
		return fmt.Errorf("the process could not start a thread: %w", syscall.Errno(job.Failure))
	}
	return nil
}
