//go:build windows

package win32

import (
	"context"
	"time"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"github.com/reins/reins/desktop"
	"github.com/reins/reins/internal/wait"
)

const (
	restorePatience = 3 * time.Second
	focusPatience   = 500 * time.Millisecond
)

// Present implements [desktop.Driver]. A window that a dialog blocks gives the focus to that dialog.
func (d *Driver) Present(ctx context.Context, window desktop.WindowInfo) error {
	if window.ID == desktop.Screen {
		return nil
	}
	_, err := d.pool.run(ctx, window.PID, func(j *job) error {
		h := handleOf(window.ID)
		if err := h.responsive(ctx); err != nil {
			return err
		}
		if h.iconic() {
			_, _, _ = showWindowAsync.Call(uintptr(h), win.SW_RESTORE)
			await(ctx, restorePatience, func() bool { return !h.iconic() })
		}
		if !h.enabled() {
			dialog, _, _ := getLastActivePopup.Call(uintptr(h))
			h = hwnd(dialog)
		}
		front := func() bool { return foreground().root() == h && !h.iconic() }
		for _, activate := range []func(hwnd){hwnd.activate, hwnd.activateAfterInput, hwnd.activateAttached} {
			if err := j.dispatch(); err != nil {
				return err
			}
			// The window's own thread completes the activation.
			if activate(h); await(ctx, focusPatience, front) && h.responsive(ctx) == nil && front() {
				return nil
			}
		}
		return desktop.Errorf(desktop.ErrCovered, "Windows did not let the window come to the front, as happens while the screen is locked, "+
			"a menu is open or an administrator's app has the focus; ask the person to click the window")
	})
	return err
}

func (h hwnd) activate() { win.SetForegroundWindow(win.HWND(h)) }

// activateAfterInput passes the foreground lock as the source of the last input: a move by nothing.
func (h hwnd) activateAfterInput() {
	_ = inject(mouseEvent(win.MOUSEEVENTF_MOVE, 0))
	h.activate()
}

// activateAttached passes the foreground lock by sharing the input state of the thread that holds it.
func (h hwnd) activateAttached() {
	front := foreground()
	if hung, _, _ := isHungAppWindow.Call(uintptr(front)); front != 0 && uint32(hung) == 0 {
		defer front.attach()()
	}
	h.activate()
}

// attach joins this thread's input state to the window's.
func (h hwnd) attach() (detach func()) {
	ours, theirs := int32(windows.GetCurrentThreadId()), int32(h.thread())
	// A thread has no input queue until it asks for a message.
	win.PeekMessage(new(win.MSG), 0, 0, 0, win.PM_NOREMOVE)
	win.AttachThreadInput(ours, theirs, true)
	return func() { win.AttachThreadInput(ours, theirs, false) }
}

// await polls, since most changes of window state are announced only to a thread with a message loop.
func await(ctx context.Context, patience time.Duration, done func() bool) bool {
	const gap = 5 * time.Millisecond
	met, _ := wait.Poll(ctx, patience, gap, gap, func() (bool, error) { return done(), nil })
	return met
}
