//go:build unix

package mcp

import (
	"context"
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// watchHangup calls gone if the reader of out goes away before ctx ends, with no write needed to find out.
func watchHangup(ctx context.Context, out *os.File, gone func()) {
	wake, waker, err := os.Pipe()
	if err != nil {
		return
	}
	defer wake.Close()
	defer waker.Close()
	stop := context.AfterFunc(ctx, func() { _ = waker.Close() })
	defer stop()

	watched := []unix.PollFd{{Fd: descriptor(out), Events: unix.POLLHUP}, {Fd: descriptor(wake), Events: unix.POLLIN}}
	for {
		if _, err := unix.Poll(watched, -1); !errors.Is(err, unix.EINTR) {
			break
		}
	}
	if watched[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0 {
		gone()
	}
}

// descriptor avoids File.Fd, which would make the file blocking. Poll ignores the -1 of a closed file.
func descriptor(file *os.File) int32 {
	number := int32(-1)
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { number = int32(fd) })
	}
	return number
}
