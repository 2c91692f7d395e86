//go:build unix

package chromium

import (
	"os"
	"os/exec"
	"syscall"
)

// connect passes the pipes as descriptors 3 and 4, and gives the browser a process group of its own.
func connect(cmd *exec.Cmd, commands, replies *os.File) error {
	cmd.ExtraFiles = []*os.File{commands, replies}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return nil
}

func kill(process *os.Process) { _ = syscall.Kill(-process.Pid, syscall.SIGKILL) }
