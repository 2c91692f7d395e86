package cua

import (
	"cmp"
	"context"
	"image"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/reins/reins/desktop"
	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/wait"
)

// box is a rectangle as Cua Driver writes it: a window's has Width and Height, and a control's W and H.
type box struct{ X, Y, W, H, Width, Height float64 }

func (b box) rectangle() image.Rectangle {
	whole := func(v float64) int { return int(math.Round(v)) }
	corner := image.Pt(whole(b.X), whole(b.Y))
	return image.Rectangle{Min: corner, Max: corner.Add(image.Pt(whole(b.W+b.Width), whole(b.H+b.Height)))}
}

type listed struct {
	ID       uint64 `json:"window_id"`
	PID      int32  `json:"pid"`
	Title    string `json:"title"`
	Bounds   box    `json:"bounds"`
	OnScreen bool   `json:"is_on_screen"`
	Height   *int   `json:"z_index"` // in the stack, where the system tells it
}

func (l listed) height() int {
	if l.Height == nil {
		return math.MinInt
	}
	return *l.Height
}

// Windows takes the front window for the focused one, since Cua Driver does not say which that is.
func (d *Driver) Windows(ctx context.Context) (windows []desktop.WindowInfo, err error) {
	var list struct{ Windows []listed }
	if _, err := d.ask(ctx, "list_windows", args{}, &list); err != nil {
		return nil, err
	}
	slices.SortStableFunc(list.Windows, func(a, b listed) int { return cmp.Compare(b.height(), a.height()) })
	front := true
	for _, l := range list.Windows {
		w := desktop.WindowInfo{ID: strconv.FormatUint(l.ID, 10), PID: int(l.PID), Title: l.Title, Bounds: l.Bounds.rectangle(), Minimized: !l.OnScreen}
		// A grant goes by the executable, so that comes from the system and not from the name that the app gives itself.
		owner := &process.Process{Pid: l.PID}
		w.Exe, _ = owner.ExeWithContext(ctx)
		w.Started, _ = owner.CreateTimeWithContext(ctx)
		spare := d.system == macOS && w.Minimized && w.Title == "" // apps there keep many that they never show
		if spare || w.Bounds.Empty() || filepath.Base(w.Exe) == "cua-driver" {
			continue
		}
		if front && l.OnScreen {
			w.Focused, front = l.Height != nil, false
		}
		windows = append(windows, w)
	}
	return windows, nil
}

// Window describes one window, or the main display as the screen.
func (d *Driver) Window(ctx context.Context, id string) (desktop.WindowInfo, error) {
	if id == desktop.Screen {
		var size box
		_, err := d.ask(ctx, "get_screen_size", args{}, &size)
		return desktop.WindowInfo{ID: id, Exe: id, Bounds: size.rectangle(), Focused: true}, err
	}
	window, _, err := d.find(ctx, id)
	return window, err
}

// find returns a window as it is now, and those that may lie over it.
func (d *Driver) find(ctx context.Context, id string) (window desktop.WindowInfo, above []desktop.WindowInfo, err error) {
	all, err := d.Windows(ctx)
	if err != nil {
		return window, nil, err
	}
	at := slices.IndexFunc(all, func(w desktop.WindowInfo) bool { return w.ID == id })
	if at < 0 {
		return window, nil, desktop.Errorf(desktop.ErrNotFound, "the window has closed; call app_list")
	}
	ordered := slices.ContainsFunc(all, func(w desktop.WindowInfo) bool { return w.Focused })
	for i, other := range all {
		if !other.Minimized && (i < at || i > at && !ordered) {
			above = append(above, other)
		}
	}
	return all[at], above, nil
}

// address names a window in a tool's arguments.
func address(window desktop.WindowInfo) args {
	if window.ID == desktop.Screen {
		return args{"scope": "desktop"}
	}
	id, _ := strconv.ParseUint(window.ID, 10, 64) // Windows wrote it
	return args{"pid": window.PID, "window_id": id}
}

// Present waits until no other app's window is in front. The app's own dialog may stay there.
func (d *Driver) Present(ctx context.Context, window desktop.WindowInfo) error {
	if _, err := d.ask(ctx, "bring_to_front", address(window), &struct{}{}); err != nil {
		return err
	}
	const patience, gap = 3 * time.Second, 20 * time.Millisecond
	covered := false
	focused, err := wait.Poll(ctx, patience, gap, gap, func() (bool, error) {
		now, above, err := d.find(ctx, window.ID)
		covered = now.Minimized || slices.ContainsFunc(above, func(w desktop.WindowInfo) bool { return w.PID != now.PID && w.Bounds.Overlaps(now.Bounds) })
		return now.Focused, err
	})
	switch {
	case err != nil:
		return fault.From(err)
	case !focused && covered:
		return desktop.Errorf(desktop.ErrCovered, "the system kept the window from coming to the front; ask the person to click it")
	}
	return nil
}
