package cli

import "syscall"

// outlivingInterrupts keeps the Ctrl-C that stops bonnet from closing the browser too.
func outlivingInterrupts() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
