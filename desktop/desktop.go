package desktop

import (
	"context"
	"errors"
	"image"
	"sync"

	"github.com/reins/reins/approval"
	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/wait"
)

// Options configure a [Desktop].
type Options struct {
	// OCR reads windows that have no control tree. Without it they give only a screenshot.
	OCR Recognizer
	// Devices adds phones beside the machine's windows. The Desktop takes it over.
	Devices DeviceDriver
}

// Recognizer finds text and likely controls in pixels.
type Recognizer interface {
	// Recognize returns nodes in reading order, with the role "text" or "clickable" and Bounds in the picture.
	// If it is not installed, it fails with [ErrUnavailable] and says how the person installs it.
	Recognize(ctx context.Context, picture *image.RGBA) ([]Node, error)
}

// Desktop is one conversation's access to the windows of a machine. It is safe for concurrent use.
type Desktop struct {
	*machine
	session *approval.Session // nil for a trusted program
	locks   *approval.Locks
	owner   bool // of the machine

	mu      sync.Mutex
	views   map[*entry]*view
	rebound map[*entry]*entry
	unsure  map[string]*entry // by locked app, the window in which the change was tried
	refs    int               // how many have been given out
}

// machine is what all conversations share.
type machine struct {
	system  Driver
	options Options
	device  wait.Turn // the real pointer and keyboard
	registry
}

// New returns a trusted Desktop, which needs no grants. It takes over the driver, and starts nothing.
func New(driver Driver, options Options) *Desktop {
	d := (&Desktop{machine: &machine{system: driver, options: options, device: wait.NewTurn()}}).For(nil)
	d.owner = true
	return d
}

// For returns a Desktop on the same driver that obeys a conversation's grants and has snapshots of its own.
func (d *Desktop) For(session *approval.Session) *Desktop {
	own := &Desktop{machine: d.machine, session: session, locks: &approval.Locks{}, views: map[*entry]*view{}, rebound: map[*entry]*entry{}, unsure: map[string]*entry{}}
	if session != nil {
		own.locks = session.Locks()
	}
	return own
}

// Session returns the conversation whose grants apply, or nil for a trusted Desktop.
func (d *Desktop) Session() *approval.Session { return d.session }

// Locks returns the uncertainty locks that this Desktop sets and obeys.
func (d *Desktop) Locks() *approval.Locks { return d.locks }

// Displays lists the monitors.
func (d *Desktop) Displays(ctx context.Context) ([]Display, error) {
	driver, ok := d.system.(DisplayDriver)
	if !ok {
		return nil, Errorf(ErrUnavailable, "this driver does not list displays")
	}
	return driver.Displays(ctx)
}

// Close drops the snapshots. On the Desktop that [New] returned it closes the driver too. No app is closed.
func (d *Desktop) Close() error {
	d.mu.Lock()
	views := d.views
	d.views = map[*entry]*view{}
	d.mu.Unlock()
	for _, v := range views {
		_ = v.turn.Take(context.Background()) // every call has a deadline
		v.hold(nil)
		v.turn.Leave()
	}
	var err error
	if d.owner {
		for _, driver := range d.drivers() {
			err = errors.Join(err, driver.Close())
		}
	}
	return err
}

func (m *machine) drivers() []Driver {
	if m.options.Devices == nil {
		return []Driver{m.system}
	}
	return []Driver{m.system, m.options.Devices}
}

// call marks ctx as one call by the agent, for which the person can allow something once.
func (d *Desktop) call(ctx context.Context) context.Context {
	if d.session == nil {
		return ctx
	}
	return d.session.Call(ctx)
}

// prepare has the person approve the driver's install, if it needs one. No deadline of ours runs yet.
func (d *Desktop) prepare(ctx context.Context) error {
	driver, installs := d.system.(InstallingDriver)
	switch {
	case !installs:
		return nil
	case d.session != nil:
		return driver.Prepare(d.call(ctx), d.session.RequireInstall)
	}
	return driver.Prepare(ctx, func(_ context.Context, name, _ string) error {
		return Errorf(ErrUnavailable, "%s is not installed; a conversation's first desktop call asks the person, and a program calls the driver's Prepare", name)
	})
}

func (d *Desktop) granted(ctx context.Context, app string) bool {
	return d.session == nil || d.session.HasApp(ctx, app)
}

func (d *Desktop) require(ctx context.Context, app string, foreground bool) error {
	if d.session == nil {
		return nil
	}
	if err := d.session.RequireApp(ctx, app); err != nil || !foreground {
		return err
	}
	return d.session.RequireForeground(ctx, app)
}

func (d *Desktop) record(op, app string, err error) {
	if d.session != nil && !errors.Is(err, fault.ApprovalPending) {
		d.session.Record(approval.Action{Op: op, App: approval.AppName(app), Outcome: fault.Outcome(err)})
	}
}
