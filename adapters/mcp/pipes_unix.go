//go:build unix

package mcp

import (
	"context"
	"errors"
	"io"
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

// polled returns in as a file that the runtime's poller waits on, and the function that undoes this.
// A blocking read keeps one of the runtime's processors for up to 20 ms, and a small machine has only two.
func polled(in io.Reader, out io.Writer) (_ io.Reader, restore func()) {
	file, ok := in.(*os.File)
	if !ok || !ownPipe(file, out) {
		return in, func() {}
	}
	fd, err := unix.FcntlInt(uintptr(descriptor(file)), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return in, func() {}
	}
	_ = unix.SetNonblock(fd, true) // if it fails, reads merely block
	duplicate := os.NewFile(uintptr(fd), file.Name())
	return duplicate, func() {
		_ = unix.SetNonblock(fd, false)
		_ = duplicate.Close()
	}
}

// ownPipe reports whether in is a blocking pipe or socket whose mode can change without changing out's.
func ownPipe(in *os.File, out io.Writer) bool {
	info, err := in.Stat()
	if err != nil || info.Mode()&(os.ModeNamedPipe|os.ModeSocket) == 0 {
		return false
	}
	if file, ok := out.(*os.File); ok {
		if other, err := file.Stat(); err != nil || os.SameFile(info, other) {
			return false
		}
	}
	flags, err := unix.FcntlInt(uintptr(descriptor(in)), unix.F_GETFL, 0)
	return err == nil && flags&unix.O_NONBLOCK == 0
}
