// Package android is a [desktop.Driver] for Android devices, through the adb server. A device is one window,
// named "android:SERIAL"; "android" alone is the only device.
package android

import (
	"context"
	"errors"
	"image"
	"image/draw"
	"slices"
	"strconv"
	"strings"

	"github.com/reins/reins/desktop"
	"github.com/reins/reins/internal/budget"
	"github.com/reins/reins/internal/lazy"
	"github.com/reins/reins/internal/picture"
)

const prefix = "android:"

// Driver keeps no connection, so a device that comes back works at the next call.
type Driver struct{ server Options }

// New contacts nothing. Give the driver to [desktop.Options] as its Devices.
func New(options Options) *Driver { return &Driver{options} }

type device struct{ serial, state, model string }

func (d device) info() desktop.WindowInfo {
	return desktop.WindowInfo{ID: prefix + d.serial, Exe: prefix + strings.NewReplacer("/", "_", `\`, "_").Replace(d.serial), Title: d.model}
}

func serialOf(window desktop.WindowInfo) string { return strings.TrimPrefix(window.ID, prefix) }

var deviceLine = lazy.Regexp(`(?m)^(\S.*?)\s+(device|offline|unauthorized|authorizing|connecting|no permissions|bootloader|recovery|sideload|rescue|host)\b(?:.* model:(\S+))?`)

func (d *Driver) devices(ctx context.Context) (all []device, err error) {
	listing, _, err := d.server.exchange(ctx, "host:devices-l")
	for _, match := range deviceLine().FindAllStringSubmatch(counted(listing), -1) {
		all = append(all, device{match[1], match[2], strings.ReplaceAll(match[3], "_", " ")})
	}
	return all, err
}

// Windows lists the devices, if a server runs. It starts none.
func (d *Driver) Windows(ctx context.Context) (windows []desktop.WindowInfo, _ error) {
	devices, err := d.devices(ctx)
	for _, device := range devices {
		windows = append(windows, device.info())
	}
	if errors.Is(err, errNoServer) {
		return nil, nil
	}
	return windows, err
}

// Find starts the usual server if none runs.
func (d *Driver) Find(ctx context.Context, name string) (_ desktop.WindowInfo, ours bool, _ error) {
	if name != "android" && !strings.HasPrefix(name, prefix) {
		return desktop.WindowInfo{}, false, nil
	}
	serial := strings.TrimPrefix(strings.TrimSpace(strings.TrimPrefix(name[len("android"):], ":")), prefix)
	found, err := d.usable(ctx, serial)
	if errors.Is(err, errNoServer) {
		d.server.start(ctx)
		found, err = d.usable(ctx, serial)
	}
	return found.info(), true, err
}

// usable returns the device with a serial, or for none the only one, if it can be used now.
func (d *Driver) usable(ctx context.Context, serial string) (device, error) {
	all, err := d.devices(ctx)
	all = slices.DeleteFunc(all, func(d device) bool { return serial != "" && d.serial != serial })
	fail := func(format string, args ...any) (device, error) {
		return device{}, desktop.Errorf(desktop.ErrUnavailable, format, args...)
	}
	switch {
	case err != nil:
		return device{}, err
	case len(all) == 0:
		return fail("the Android device is unplugged or not connected; the person attaches it with USB debugging on, then call again")
	case len(all) > 1:
		var names []string
		for _, d := range all {
			names = append(names, budget.QuoteClip(d.serial, 80))
		}
		return device{}, desktop.Errorf(desktop.ErrAmbiguous, "several Android devices are attached; name one of %s", strings.Join(names, ", "))
	case all[0].state == "unauthorized":
		return fail("the Android device is unauthorized; the person allows USB debugging on its screen, then call again")
	case all[0].state != "device":
		return fail("the Android device is %s; the person reconnects or restarts it, then call again", all[0].state)
	}
	return all[0], nil
}

// currentSize is in the part of "dumpsys window displays" about the main display, and follows its rotation.
var currentSize = lazy.Regexp(`(?s)mDisplayId=0\b.*?\bcur=(\d+)x(\d+)`)

// Window asks for the screen's size each time, since the device may have been turned.
func (d *Driver) Window(ctx context.Context, id string) (desktop.WindowInfo, error) {
	found, err := d.usable(ctx, strings.TrimPrefix(id, prefix))
	if err != nil {
		return desktop.WindowInfo{}, err
	}
	info := found.info()
	displays, _, err := d.server.run(ctx, found.serial, "dumpsys", "window", "displays")
	if size := currentSize().FindSubmatch(displays); size != nil {
		info.Bounds.Max.X, _ = strconv.Atoi(string(size[1]))
		info.Bounds.Max.Y, _ = strconv.Atoi(string(size[2]))
	} else if err == nil { // the text of dumpsys is no interface, and makers change it
		var screen image.Image
		if screen, err = d.screenshot(ctx, found.serial); err == nil {
			info.Bounds = screen.Bounds()
		}
	}
	return info, err
}

func (d *Driver) screenshot(ctx context.Context, serial string) (image.Image, error) {
	output, _, err := d.server.run(ctx, serial, "screencap", "-p")
	if err != nil {
		return nil, err
	}
	// A device with several displays prints a warning first.
	screen, err := picture.Decode(output[max(strings.Index(string(output[:min(len(output), 4096)]), "\x89PNG"), 0):])
	if err != nil {
		return nil, desktop.Errorf(desktop.ErrUnavailable, "the device gave no screenshot; its app may forbid them, or it was unplugged")
	}
	return screen, nil
}

// Capture implements [desktop.Driver].
func (d *Driver) Capture(ctx context.Context, window desktop.WindowInfo) (*image.RGBA, error) {
	screen, err := d.screenshot(ctx, serialOf(window))
	if err != nil {
		return nil, err
	}
	size, expected := screen.Bounds().Size(), window.Bounds.Size()
	switch {
	case size.X > size.Y != (expected.X > expected.Y):
		return nil, desktop.Errorf(desktop.ErrStaleSnapshot, "the device was turned during the read; read again")
	case size != expected: // "wm size" has set another than the panel's
		return picture.Scale(screen, expected), nil
	}
	pixels := image.NewRGBA(window.Bounds)
	draw.Draw(pixels, pixels.Rect, screen, image.Point{}, draw.Src)
	return pixels, nil
}

// Present has nothing to do, as a device shows one screen.
func (d *Driver) Present(context.Context, desktop.WindowInfo) error { return nil }

// Dismiss is refused.
func (d *Driver) Dismiss(context.Context, desktop.WindowInfo) error {
	return desktop.Errorf(desktop.ErrInvalidArgument, "a device cannot be closed; press GoBack or GoHome")
}

// Close leaves the adb server running, as adb does.
func (d *Driver) Close() error { return nil }
